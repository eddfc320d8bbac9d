import { git, splitNul, WITHOUT_HOOKS } from './git.ts';
import { resolveCommit } from './objects.ts';
import type { Repository } from './repository.ts';

export const tipOf = (repo: Repository, branch: string): Promise<string | null> =>
  resolveCommit(repo, `refs/heads/${branch}`);

/** The tips of the branches under a prefix, by name. */
export async function branchTips(repo: Repository, prefix: string): Promise<Map<string, string>> {
  const listing = await git(repo.root, [
    'for-each-ref',
    '--format=%(refname:lstrip=2) %(objectname)',
    `refs/heads/${prefix}`,
  ]);
  return new Map(listing.split('\n').flatMap((line) => (line ? [line.split(' ') as [string, string]] : [])));
}

/** Moves a branch only if it is still at `from`; with null, only if it does not exist. */
export async function moveBranch(repo: Repository, branch: string, to: string, from: string | null): Promise<void> {
  await git(repo.root, [...WITHOUT_HOOKS, 'update-ref', '-m', 'surety', `refs/heads/${branch}`, to, from ?? '']);
}

/** Deletes a branch only if it is still at `from`. */
export async function deleteBranch(repo: Repository, branch: string, from: string): Promise<void> {
  await git(repo.root, [...WITHOUT_HOOKS, 'update-ref', '-d', `refs/heads/${branch}`, from]);
}

/** The folder of the worktree that has a branch checked out, if one does. */
export async function checkoutOf(repo: Repository, branch: string): Promise<string | null> {
  const listing = await git(repo.root, ['worktree', 'list', '--porcelain', '-z']);
  const fields = listing
    .split('\0\0')
    .map(splitNul)
    .find(
      (each) => each.includes(`branch refs/heads/${branch}`) && !each.some((field) => field.startsWith('prunable')),
    );
  return fields?.[0]?.slice('worktree '.length) ?? null;
}
