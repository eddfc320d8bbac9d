import { existsSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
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

/** Makes `dir` a worktree with `branch` checked out, unless it is one already. */
export async function attachWorktree(repo: Repository, dir: string, branch: string): Promise<void> {
  const gitDir = gitDirOf(dir);
  // Git keeps a worktree locked until it has finished making it.
  if (gitDir && !existsSync(join(gitDir, 'locked'))) {
    if (readText(join(gitDir, 'HEAD'))?.trim() === `ref: refs/heads/${branch}`) return;
    return checkOut(dir, branch, ['switch', '--quiet', '--no-guess', branch]);
  }
  const add = ['worktree', 'add', '--quiet', dir, branch];
  await oneAtATime(repo, async () => {
    if (!existsSync(dir) && (await tryGit(repo.root, [...WITHOUT_HOOKS, ...add])).status === 0) return;
    await forget(repo, dir);
    await checkOut(repo.root, branch, add);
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
  if (gitDirOf(dir)) await tryGit(dir, [...WITHOUT_HOOKS, 'update-ref', '--no-deref', 'HEAD', 'HEAD']);
}

export const removeWorktree = (repo: Repository, dir: string): Promise<void> =>
  oneAtATime(repo, () => forget(repo, dir));

async function forget(repo: Repository, dir: string): Promise<void> {
  rmSync(dir, { recursive: true, force: true });
  await tryGit(repo.root, ['worktree', 'remove', '--force', '--force', dir]);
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
