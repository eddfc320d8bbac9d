import { branchOf } from '../../core/cycle/branch.ts';
import { findBase } from '../../git/base.ts';
import { moveBranch } from '../../git/branches.ts';
import { holdsWork } from '../../git/merge.ts';
import type { Repository } from '../../git/repository.ts';
import { readOrigin } from '../../store/origin.ts';
import { recoverWorkspace, removeWorkspace, reviveBranch, unkeptWork } from '../steps/recovery.ts';
import type { Launch } from './launch.ts';
import type { Standing } from './opening.ts';

/** Where a new cycle's branch starts. Commits that are on it and nowhere else are always kept. */
export async function footingOf(repo: Repository, launch: Launch, standing: Standing, delivered: boolean) {
  const { state, checkedOut } = standing;
  const { feature_id, config } = launch.inputs;
  const branch = branchOf(feature_id);
  const tip = standing.tip ?? (delivered ? null : await reviveBranch(repo, feature_id));
  const onItsBranch = checkedOut.branch === branch;
  const spent =
    tip !== null &&
    delivered &&
    !onItsBranch &&
    (tip === state?.head_sha || (await holdsWork(repo, checkedOut.commit, tip))) &&
    (await unkeptWork(repo, feature_id, config, [tip])).length === 0;
  if (tip === null || spent) {
    await removeWorkspace(repo, feature_id);
    await moveBranch(repo, branch, checkedOut.commit, tip);
    // A run that starts after the building takes the user's own branch as the work.
    const judgesCheckout = launch.invocation.from !== undefined && launch.invocation.from !== 'implement';
    const base = judgesCheckout ? await findBase(repo, checkedOut) : checkedOut;
    return { branch, base_ref: base.branch, base_sha: base.commit, head_sha: checkedOut.commit };
  }

  const head_sha = await recoverWorkspace(repo, { feature_id, branch, head_sha: tip }, config, state?.head_sha);
  if (state && !delivered) return { branch, base_ref: state.base_ref, base_sha: state.base_sha, head_sha };
  const named =
    readOrigin(repo.root, feature_id)?.run?.base_ref ??
    (onItsBranch ? undefined : (checkedOut.branch ?? checkedOut.commit));
  const base = await findBase(repo, { commit: head_sha, branch }, named);
  return { branch, base_ref: base.branch, base_sha: base.commit, head_sha };
}
