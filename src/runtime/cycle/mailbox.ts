import { branchOf } from '../../core/cycle/branch.ts';
import type { Event } from '../../core/cycle/events.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import type { Summary } from '../../core/cycle/summary.ts';
import { SuretyError } from '../../core/errors.ts';
import { branchTips } from '../../git/branches.ts';
import type { Repository } from '../../git/repository.ts';
import { readSummaries } from '../../store/feature-index.ts';
import { readHistory } from '../../store/history.ts';
import { leaseHolder } from '../../store/leases.ts';

/** How a person's word reaches a feature's log, wherever that is kept. */
export interface Mailbox {
  /** Every feature that has been run, or the one named, with where its branch stands. It reads no events. */
  list(featureId?: string): Promise<{ summary: Summary; tip: string | null }[]>;
  /** Null when the feature has not been run. */
  look(featureId: string): Promise<{ state: FeatureState; driven: boolean } | null>;
  send(featureId: string, event: Event): Promise<void>;
}

export interface WithMailbox {
  /** Reaches features that are driven somewhere other than this machine. */
  mailbox?: (repo: Repository) => Mailbox;
}

export const mailboxOf = (repo: Repository, { mailbox = localMailbox }: WithMailbox): Mailbox => mailbox(repo);

function localMailbox(repo: Repository): Mailbox {
  const { root } = repo;
  // The cycle's rules are slow to load, and a list needs none of them.
  const loadEventLog = () => import('../../store/event-log.ts');
  return {
    async list(featureId) {
      const [tips, summaries] = await Promise.all([
        branchTips(repo, branchOf(featureId ?? '')),
        readHistory(root, (database) => readSummaries(database, featureId)),
      ]);
      return (summaries ?? []).map((summary) => ({ summary, tip: tips.get(summary.branch) ?? null }));
    },
    look: (featureId) =>
      readHistory(root, async (database) => {
        const { eventLog } = await loadEventLog();
        const driven = leaseHolder(database, featureId) !== null;
        const state = eventLog(database).latest(featureId);
        return state && { state, driven };
      }),
    async send(featureId, event) {
      const { eventLog } = await loadEventLog();
      await readHistory(root, (database) => eventLog(database).append(featureId, event));
    },
  };
}

export async function requireRun(mailbox: Mailbox, featureId: string) {
  const found = await mailbox.look(featureId);
  if (found) return found;
  throw new SuretyError('FEATURE_NOT_RUN', `The history has no run of ${featureId}.`, {
    next: `surety run ${featureId}`,
  });
}
