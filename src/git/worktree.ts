import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { SuretyError } from '../core/errors.ts';
import { withLock } from '../process/lock.ts';
import { readText } from '../store/files.ts';
import { git, splitNul, tryGit, WITHOUT_HOOKS } from './git.ts';
import type { Repository } from './repository.ts';

export interface WorktreeStatus {
  head: string;
  /** Null when HEAD is detached. */
  branch: string | null;
  changed: string[];
  untracked: string[];
}

/** The git folder of a linked worktree, or null when there is no such worktree. */
export function gitDirOf(dir: string): string | null {
  const named = /^gitdir: (.+)/.exec(readText(join(dir, '.git')) ?? '')?.[1];
  return named && existsSync(resolve(dir, named, 'HEAD')) ? resolve(dir, named) : null;
}

/** Git reads every worktree's entry while it adds one, and fails on one that is half written. */
const oneAtATime = <T>(repo: Repository, work: () => Promise<T>) =>
  withLock(join(repo.stateDir, 'worktrees.lock'), work);

/** The reason on git's own lock of a worktree, for as long as its files say nothing about anybody's work. */
const UNFINISHED = 'Surety has not finished preparing this worktree';

const isUnfinished = (gitDir: string) => readText(join(gitDir, 'locked'))?.trim() === UNFINISHED;

export function isWhole(dir: string): boolean {
  const gitDir = gitDirOf(dir);
  return gitDir !== null && !isUnfinished(gitDir);
}

/** For work that rewrites a worktree with nothing uncommitted. If it does not end well, the worktree is made anew. */
export async function whileRewriting<T>(dir: string, work: () => Promise<T>): Promise<T> {
  const mark = join(gitDirOf(dir) as string, 'locked');
  writeFileSync(mark, UNFINISHED);
  const result = await work();
  rmSync(mark, { force: true });
  return result;
}

/** Moves a worktree and its branch to `commit`, and drops whatever is uncommitted. */
export async function resetWorktree(dir: string, commit: string): Promise<void> {
  await whileRewriting(dir, () => git(dir, [...WITHOUT_HOOKS, 'reset', '--quiet', '--hard', commit]));
}

/** Makes `dir` a worktree with `branch` checked out, unless it is one already. */
export async function attachWorktree(repo: Repository, dir: string, branch: string): Promise<void> {
  const gitDir = gitDirOf(dir);
  if (gitDir && !isUnfinished(gitDir)) {
    if (readText(join(gitDir, 'HEAD'))?.trim() === `ref: refs/heads/${branch}`) return;
    const switching = () => checkOut(dir, branch, ['switch', '--quiet', '--no-guess', branch]);
    const { changed, untracked } = await worktreeStatus(dir);
    return changed.length + untracked.length > 0 ? switching() : whileRewriting(dir, switching);
  }
  await oneAtATime(repo, async () => {
    forget(repo, dir);
    await checkOut(repo.root, branch, ['worktree', 'add', '--quiet', '--lock', '--reason', UNFINISHED, dir, branch]);
    rmSync(join(gitDirOf(dir) as string, 'locked'));
  });
}

async function checkOut(cwd: string, branch: string, args: string[]): Promise<void> {
  const { status, stderr } = await tryGit(cwd, [...WITHOUT_HOOKS, ...args]);
  if (status === 0) return;
  const taken = /already (checked out|used by worktree)/.test(stderr);
  throw new SuretyError(taken ? 'BRANCH_IN_USE' : 'GIT_FAILED', `Surety cannot check out ${branch}: ${stderr}`, {
    next: taken
      ? 'Switch that checkout to another branch, and run the command again.'
      : 'Fix what git reports, and run the command again.',
    retryable: true,
  });
}

/** Frees the branch, so that the user can check it out. */
export async function detachWorktree(dir: string): Promise<void> {
  if (isWhole(dir)) await tryGit(dir, [...WITHOUT_HOOKS, 'update-ref', '--no-deref', 'HEAD', 'HEAD']);
}

export const removeWorktree = (repo: Repository, dir: string): Promise<void> =>
  oneAtATime(repo, async () => forget(repo, dir));

/** By hand, because git can neither remove an entry that it was killed while writing, nor work beside one. */
function forget(repo: Repository, dir: string): void {
  mkdirSync(dirname(dir), { recursive: true });
  const pointer = join(realpathSync(dirname(dir)), basename(dir), '.git');
  const entries = join(repo.commonDir, 'worktrees');
  for (const name of existsSync(entries) ? readdirSync(entries) : []) {
    const entry = join(entries, name);
    const isOwn = resolve(entry, readText(join(entry, 'gitdir'))?.trim() ?? '') === pointer;
    const isHalfWritten = isUnfinished(entry) && !readText(join(entry, 'commondir'));
    if (!isOwn && !isHalfWritten) continue;
    rmSync(join(entry, 'HEAD'), { force: true });
    rmSync(entry, { recursive: true, force: true, maxRetries: 3 });
  }
  rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
}

export async function worktreeStatus(dir: string): Promise<WorktreeStatus> {
  const args = [
    'status',
    '--porcelain=v2',
    '-z',
    '--branch',
    '--untracked-files=all',
    '--no-renames',
    '--ignore-submodules=all',
  ];
  const records = splitNul(await git(dir, args));
  const header = (name: string) =>
    records.find((record) => record.startsWith(`# branch.${name} `))?.split(' ')[2] ?? '';
  return {
    head: header('oid'),
    branch: header('head') === '(detached)' ? null : header('head'),
    changed: records.flatMap((record) => /^(?:1(?: \S+){7}|u(?: \S+){9}) (.+)/s.exec(record)?.[1] ?? []),
    untracked: records.flatMap((record) => (record.startsWith('? ') ? record.slice(2) : [])),
  };
}
