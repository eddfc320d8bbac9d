import { git } from './git.ts';
import type { Repository } from './repository.ts';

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
  await git(repo.root, ['update-ref', '-m', 'surety', `refs/heads/${branch}`, to, from ?? '']);
}
