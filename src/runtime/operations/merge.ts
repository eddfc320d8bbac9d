import { join } from 'node:path';
import { type Answer, answer } from '../../core/answer.ts';
import { branchOf } from '../../core/cycle/branch.ts';
import { summariseAsFound } from '../../core/cycle/summary.ts';
import { type ErrorBody, SuretyError } from '../../core/errors.ts';
import { listSome } from '../../core/words.ts';
import { branchTips } from '../../git/branches.ts';
import { withLock } from '../../process/lock.ts';
import { whileLeased } from '../cycle/leased.ts';
import { mailboxOf, requireRun, type WithMailbox } from '../cycle/mailbox.ts';
import { restoreOrigins } from '../cycle/stored-state.ts';
import { describeSummary } from '../feature-summary.ts';
import type { Watch } from '../judge.ts';
import { featureIdFrom } from '../known-features.ts';
import { settleAdvance } from '../merge/advance.ts';
import { type Landing, land } from '../merge/land.ts';
import type { Strategy } from '../merge/result.ts';
import type { Features } from './drive-batch.ts';
import { enter, type Place } from './place.ts';

export interface MergeOptions extends Place, WithMailbox, Watch {
  features: string[];
  /** The default is a merge commit. */
  strategy?: Strategy;
}

/** Lands features one after another, each only once its merge result has passed. The first refusal ends the series. */
export async function merge(options: MergeOptions): Promise<Answer<Features>> {
  const { strategy = 'merge', signal, onProgress } = options;
  const { repo, cwd } = await enter(options);
  await restoreOrigins(repo.root);
  const mailbox = mailboxOf(repo, options);
  const stacks = new Map<string, string[]>();
  for (const id of options.features.map((name) => featureIdFrom(repo, cwd, name))) {
    stacks.set(id, (await requireRun(mailbox, id)).state.built_on);
  }
  const ids = bottomUp(stacks);

  const landing = { repo, mailbox, strategy, signal, onProgress };
  const refusal = await withLock(join(repo.stateDir, 'merge.lock'), () => landAll(landing, ids), signal);

  const tips = await branchTips(repo, branchOf(''));
  const features = [];
  for (const id of ids) {
    const found = await requireRun(mailbox, id);
    features.push(describeSummary(repo.root, summariseAsFound(found), tips.get(found.state.branch) ?? null));
  }
  return answer({ features }, refusal);
}

async function landAll(landing: Landing, ids: string[]): Promise<ErrorBody | null> {
  await settleAdvance(landing.repo);
  for (const [index, id] of ids.entries()) {
    try {
      await whileLeased(landing.repo.root, id, () => land(landing, id));
    } catch (error) {
      if (!(error instanceof SuretyError) || error.exitStatus !== 1) throw error;
      const rest = ids.slice(index + 1);
      return { ...error.body, message: error.message + (rest.length > 0 ? ` Not tried: ${listSome(rest)}.` : '') };
    }
  }
  return null;
}

/** The order given, except that a feature comes after those that it is built on. */
function bottomUp(stacks: Map<string, string[]>): string[] {
  const seen = new Set<string>();
  function withThoseBeneath(id: string): string[] {
    const beneath = seen.has(id) ? undefined : stacks.get(id);
    seen.add(id);
    return beneath ? [...beneath.flatMap(withThoseBeneath), id] : [];
  }
  return [...stacks.keys()].flatMap(withThoseBeneath);
}
