import type { Event } from '../../core/cycle/events.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import { SuretyError } from '../../core/errors.ts';
import { listSome } from '../../core/words.ts';
import { askGit } from '../../git/git.ts';
import { combine } from '../../git/merge.ts';
import type { Repository } from '../../git/repository.ts';
import { resetWorktree } from '../../git/worktree.ts';
import type { GitHub } from '../../github/client.ts';
import { fetchBranch } from '../../github/remote.ts';
import { inputsOf, type StepContext } from '../steps/context.ts';
import { enterWorkspace } from '../steps/workspace.ts';

/** Someone else has moved the branch on origin to `tip`. Takes their commits in, to be verified like any others. */
export async function followOrigin(
  state: FeatureState,
  context: StepContext,
  github: GitHub,
  { tip, base }: { tip: string; base: string },
): Promise<Event> {
  const { repo } = context;
  const { branch } = state;
  // With nothing unpushed, origin is right even where it was rebased or reset.
  const allPushed = state.publication?.head_sha === state.head_sha;
  const { commit: head_sha, conflicts } = allPushed
    ? { commit: tip, conflicts: [] }
    : await combine(repo, state.head_sha, tip, `Merge origin/${branch}`);
  if (conflicts.length > 0) {
    const message = `Someone pushed to ${branch}, and their commits conflict with Surety's in ${listSome(conflicts)}.`;
    throw new SuretyError('UPSTREAM_CONFLICT', message, {
      next: `Merge origin/${branch} into ${branch} by hand, and switch back to your own branch.`,
    });
  }
  const base_sha = await baseUnder(repo, github, state, head_sha, base);
  const { dir } = await enterWorkspace(repo, state, inputsOf(state, context).config);
  await resetWorktree(dir, head_sha);
  return base_sha === state.base_sha
    ? { type: 'ci_ended', result: 'moved', head_sha }
    : { type: 'synced', base_sha, head_sha, conflicts: null };
}

/** Where the change starts under another head. What came in from the base, as with "Update branch", is no part of it. */
export async function baseUnder(
  repo: Repository,
  github: GitHub,
  { base_sha }: FeatureState,
  head: string,
  base: string,
): Promise<string> {
  const baseTip = (await fetchBranch(repo, github, base)) ?? base_sha;
  const forks = await askGit(repo.root, ['merge-base', '--all', head, base_sha, baseTip]);
  const [fork = base_sha, other] = forks?.split('\n') ?? [];
  return other ? (await combine(repo, fork, other, `Merge ${base}`)).commit : fork;
}
