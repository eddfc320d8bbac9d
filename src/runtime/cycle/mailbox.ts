import type { Event } from '../../core/cycle/events.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import { SuretyError } from '../../core/errors.ts';
import type { Repository } from '../../git/repository.ts';
import { eventLog } from '../../store/event-log.ts';
import { readHistory } from '../../store/history.ts';
import { leaseHolder } from '../../store/leases.ts';

/** How a person's word reaches a feature's log, wherever that is kept. */
export interface Mailbox {
  /** Null when the feature has not been run. */
  look(featureId: string): Promise<{ state: FeatureState; driven: boolean } | null>;
  send(featureId: string, event: Event): Promise<void>;
}

export interface WithMailbox {
  /** Reaches features that are driven somewhere other than this machine. */
  mailbox?: (repo: Repository) => Mailbox;
}

export function localMailbox({ root }: Repository): Mailbox {
  return {
    look: (featureId) =>
      readHistory(root, (database) => {
        const driven = leaseHolder(database, featureId) !== null;
        const state = eventLog(database).latest(featureId);
        return state && { state, driven };
      }),
    async send(featureId, event) {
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
