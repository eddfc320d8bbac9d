import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { FeatureState } from '../../core/cycle/state.ts';
import { git, WITHOUT_HOOKS } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import { detachWorktree } from '../../git/worktree.ts';
import { tryLock, withLock } from '../../process/lock.ts';
import { scratchOf, worktreeOf } from '../../runtime/steps/context.ts';
import { clearWreckage, removeWorkspace } from '../../runtime/steps/recovery.ts';
import { writeAtomically } from '../../store/files.ts';

const KEEP_IDLE_MS = 3_600_000;

const lockOf = (repo: Repository, featureId: string) => join(repo.stateDir, 'features', `${featureId}.lock`);
/** Exists while the worktree holds nothing but a commit. Its age is the time since the last step. */
const restingMarkOf = (repo: Repository, featureId: string) => join(scratchOf(repo, featureId), 'resting');

/** A step that timed out may still be winding down on the worker that gets its retry. */
export const withFeature = <T>(repo: Repository, featureId: string, work: () => Promise<T>, signal: AbortSignal) =>
  withLock(lockOf(repo, featureId), work, signal);

/** Puts the branch at `head`, with nothing left of a step that was cut short here and has since been done elsewhere. */
export async function startFrom(repo: Repository, { feature_id, branch }: FeatureState, head: string): Promise<void> {
  if (existsSync(restingMarkOf(repo, feature_id))) rmSync(scratchOf(repo, feature_id), { recursive: true });
  else await discard(repo, feature_id);
  await git(repo.root, [...WITHOUT_HOOKS, 'branch', '--quiet', '--force', branch, head]);
}

/** Keeps the worktree and its installed dependencies, for the feature's next step here. */
export async function rest(repo: Repository, featureId: string): Promise<void> {
  await detachWorktree(worktreeOf(repo, featureId));
  writeAtomically(restingMarkOf(repo, featureId), '');
}

export async function discard(repo: Repository, featureId: string): Promise<void> {
  await clearWreckage(repo, featureId);
  if (existsSync(worktreeOf(repo, featureId))) await removeWorkspace(repo, featureId);
  rmSync(scratchOf(repo, featureId), { recursive: true, force: true });
}

/** Ends the agents that a killed worker left, and frees the disk of features that went on elsewhere. */
export async function sweep(repo: Repository): Promise<void> {
  const folder = worktreeOf(repo, '');
  for (const featureId of existsSync(folder) ? readdirSync(folder) : []) {
    const release = tryLock(lockOf(repo, featureId));
    if (!release) continue;
    try {
      const restingSince = statSync(restingMarkOf(repo, featureId), { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Date.now() - restingSince > KEEP_IDLE_MS) await discard(repo, featureId);
    } finally {
      release();
    }
  }
}
