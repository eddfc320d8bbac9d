import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { git } from './git.ts';
import type { Repository } from './repository.ts';

/** With a fixed author and date, the same tree always makes the same commit, and its results can be reused. */
const FIXED_SIGNATURE = {
  GIT_AUTHOR_NAME: 'Surety',
  GIT_AUTHOR_EMAIL: 'surety@localhost',
  GIT_AUTHOR_DATE: '@946684800 +0000',
  GIT_COMMITTER_NAME: 'Surety',
  GIT_COMMITTER_EMAIL: 'surety@localhost',
  GIT_COMMITTER_DATE: '@946684800 +0000',
};

/** A commit on no branch. */
export function scratchCommit(repo: Repository, tree: string, parent: string, message: string): Promise<string> {
  return git(repo.root, ['commit-tree', '--no-gpg-sign', '-p', parent, '-m', message, tree], { env: FIXED_SIGNATURE });
}

/** Gives `work` the environment of an index of its own, so that the user's stays as it is. */
export async function withScratchIndex<T>(work: (env: { GIT_INDEX_FILE: string }) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'surety-index-'));
  try {
    return await work({ GIT_INDEX_FILE: join(folder, 'index') });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The working tree as a commit: `head` itself when nothing is uncommitted. */
export function snapshotWorkingTree(repo: Repository, head: string): Promise<string> {
  return withScratchIndex(async (env) => {
    const index = join(repo.gitDir, 'index');
    if (existsSync(index)) {
      // Git trusts an entry's timestamp only if the index is newer, so the copy must not look newer than it is.
      const { atime, mtimeMs } = statSync(index);
      copyFileSync(index, env.GIT_INDEX_FILE);
      utimesSync(env.GIT_INDEX_FILE, atime, Math.floor(mtimeMs / 1000));
    }
    const [headTree] = await Promise.all([
      git(repo.root, ['rev-parse', `${head}^{tree}`]),
      git(repo.root, ['-c', 'core.safecrlf=false', '-c', 'core.splitIndex=false', 'add', '--all'], { env }),
    ]);
    const tree = await git(repo.root, ['write-tree'], { env });
    return tree === headTree ? head : scratchCommit(repo, tree, head, 'Uncommitted work');
  });
}
