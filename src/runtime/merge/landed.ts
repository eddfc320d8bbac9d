import { branchOf } from '../../core/cycle/branch.ts';
import type { Event } from '../../core/cycle/events.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import { currentHead } from '../../git/base.ts';
import { tipOf } from '../../git/branches.ts';
import { holdsWork, treeOf } from '../../git/merge.ts';
import type { Repository } from '../../git/repository.ts';
import { readOrigin, updateOrigin } from '../../store/origin.ts';

/** Where a feature's base stands. The user's own branch stands in for one that is gone, or that never was. */
async function baseTipOf(repo: Repository, featureId: string, baseRef?: string | null): Promise<string | null> {
  const own = branchOf(featureId);
  const tip = baseRef && baseRef !== own && (await tipOf(repo, baseRef));
  if (tip) return tip;
  const { branch, commit } = await currentHead(repo);
  return branch === null || branch.startsWith(branchOf('')) ? null : commit;
}

/** The base's tip, if it has all the work of the feature's branch, whoever put it there. `tip` is the branch's. */
export async function landedAt(repo: Repository, state: FeatureState, tip: string | null): Promise<string | null> {
  const head = tip ?? state.head_sha;
  if (head === state.base_sha && state.phase !== 'merged') return null;
  const delivered = state.phase === 'merged' && head === state.head_sha && (await deliveredAt(repo, state.feature_id));
  if (delivered) return delivered;
  const base = await baseTipOf(repo, state.feature_id, state.base_ref);
  if (!base || !(await holdsWork(repo, base, head))) return null;
  // Any base has all of a change that came to nothing.
  const isEmpty = (await treeOf(repo, head)) === (await treeOf(repo, state.base_sha));
  return isEmpty && state.phase !== 'merged' ? null : base;
}

/** The base's tip, if it has what a run of this feature last delivered. This needs no history. */
export async function deliveredAt(repo: Repository, featureId: string): Promise<string | null> {
  const { delivered_at, run } = readOrigin(repo.root, featureId) ?? {};
  const base = delivered_at && (await baseTipOf(repo, featureId, run?.base_ref));
  return base && (await holdsWork(repo, base, delivered_at)) ? base : null;
}

/** Notes where a feature landed, and gives the event that says so. */
export function recordMerged(repo: Repository, featureId: string, commit: string): Event {
  updateOrigin(repo.root, featureId, { delivered_at: commit });
  return { type: 'merged', commit };
}
