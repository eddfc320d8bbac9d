import type { FeatureState, Upstream } from '../../core/cycle/state.ts';
import { askGit } from '../../git/git.ts';
import { isAncestor, resolveCommit } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { baseAbove, unlandedBeneath } from '../merge/stack.ts';

/** The base is taken in when a person asks, when that costs nothing, and as far as a person has merged it in already. */
export async function behindBase(
  repo: Repository,
  state: FeatureState,
  tip: string | null,
  asked: boolean,
): Promise<Upstream[]> {
  const { base_ref, base_sha, head_sha, phase, halt } = state;
  const isUnbuilt = head_sha === base_sha && (phase === 'active' || halt !== null) && !state.turns.includes('overlap');
  const wanted = asked || state.merge_refused || isUnbuilt || (phase !== 'active' && state.behind.length > 0);
  if (!base_ref || (!wanted && (tip ?? head_sha) === head_sha)) return [];
  const ref = `refs/heads/${base_ref}`;
  const upstream = wanted
    ? await resolveCommit(repo, ref)
    : await askGit(repo.root, ['merge-base', ref, tip ?? head_sha]);
  if (!upstream || (await isAncestor(repo, upstream, base_sha))) return [];
  const isStacked = (await unlandedBeneath(repo, state, upstream)).length > 0;
  return [{ feature_id: null, head_sha: isStacked ? upstream : await baseAbove(repo, state, upstream) }];
}
