import type { FeatureState } from '../../core/cycle/state.ts';
import { commitTree } from '../../git/commit.ts';
import { holdsWork } from '../../git/merge.ts';
import { isAncestor } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { readOrigin } from '../../store/origin.ts';

/** The features under this one whose work the base does not have yet. */
export async function unlandedBeneath(repo: Repository, state: FeatureState, baseTip: string): Promise<string[]> {
  const unlanded: string[] = [];
  for (const id of state.built_on) {
    const delivered = readOrigin(repo.root, id)?.delivered_at;
    if (!delivered || !(await holdsWork(repo, baseTip, delivered))) unlanded.push(id);
  }
  return unlanded.length > 0 && (await holdsWork(repo, baseTip, state.base_sha)) ? [] : unlanded;
}

/**
 * The base's files, in a commit that also descends from where the feature's change starts. After a squash or rebase of
 * what lies beneath, git would take that work for a second, conflicting copy. Merging with this brings in only the rest.
 */
export async function baseAbove(repo: Repository, { base_sha, base_ref }: FeatureState, baseTip: string) {
  if (await isAncestor(repo, base_sha, baseTip)) return baseTip;
  return commitTree(repo.root, `${baseTip}^{tree}`, [baseTip, base_sha], `Take ${base_ref} as it now stands`);
}
