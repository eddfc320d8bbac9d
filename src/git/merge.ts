import { SuretyError } from '../core/errors.ts';
import { commitTree } from './commit.ts';
import { askGit, git, splitNul, tryGit } from './git.ts';
import type { Repository } from './repository.ts';
import { scratchCommit } from './snapshot.ts';

export interface Merged {
  commit: string;
  /** These hold conflict markers, or one side's version where the other side deleted the file. */
  conflicts: string[];
}

/** Merges two commits without touching any checkout. */
export async function mergeTrees(repo: Repository, ours: string, theirs: string) {
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ours, theirs];
  const { status, stdout, stderr } = await tryGit(repo.root, args);
  const [tree, ...conflicts] = splitNul(stdout.toString());
  if (!tree || (status !== 0 && status !== 1)) {
    throw new SuretyError('GIT_FAILED', `git could not merge ${theirs} into ${ours}: ${stderr}`, {
      next: 'Merging needs git 2.38 or later, and commits that share history.',
    });
  }
  return { tree, conflicts };
}

/** A commit that holds both: one of them where that is enough, else a new merge commit. */
export async function combine(repo: Repository, ours: string, theirs: string, message: string): Promise<Merged> {
  const common = await askGit(repo.root, ['merge-base', ours, theirs]);
  if (common === theirs) return { commit: ours, conflicts: [] };
  if (common === ours) return { commit: theirs, conflicts: [] };
  const { tree, conflicts } = await mergeTrees(repo, ours, theirs);
  return { commit: await commitTree(repo.root, tree, [ours, theirs], message), conflicts };
}

export const treeOf = (repo: Repository, commit: string): Promise<string> =>
  git(repo.root, ['rev-parse', `${commit}^{tree}`]);

/** Whether `base` has all the work of `head`, however it got there: by a merge, a rebase or a squash. */
export async function holdsWork(repo: Repository, base: string, head: string): Promise<boolean> {
  const common = await askGit(repo.root, ['merge-base', base, head]);
  if (!common || common === head || common === base) return common === head;
  const [{ tree, conflicts }, baseTree] = await Promise.all([mergeTrees(repo, base, head), treeOf(repo, base)]);
  if (conflicts.length === 0) return tree === baseTree;
  // The base may have gone on to edit the same lines. One of its commits then has the same patch.
  const squashed = await scratchCommit(repo, `${head}^{tree}`, common, 'Squashed');
  return (await git(repo.root, ['cherry', base, squashed])).startsWith('-');
}
