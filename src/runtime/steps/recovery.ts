import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { realPath } from '../../checks/paths.ts';
import { workspaceSlot } from '../../checks/workspace.ts';
import { type Config, parseConfig } from '../../core/config/config.ts';
import { branchOf } from '../../core/cycle/branch.ts';
import { messageOf, SuretyError } from '../../core/errors.ts';
import { moveBranch } from '../../git/branches.ts';
import { askGit } from '../../git/git.ts';
import { isAncestor } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { clearStaleLocks } from '../../git/stale-locks.ts';
import { gitDirOf, isWhole, removeWorktree, worktreeStatus } from '../../git/worktree.ts';
import { endOrphan } from '../../process/supervise.ts';
import { pidFileOf, scratchOf, worktreeOf } from './context.ts';
import { commitWork, type Feature, workOf, workspaceOf } from './workspace.ts';

/** Ends the processes of a feature that outlived Surety, and removes the locks of those that died with it. */
export async function clearWreckage(repo: Repository, featureId: string): Promise<void> {
  const dir = worktreeOf(repo, featureId);
  const gitDir = gitDirOf(dir);
  await endOrphan(pidFileOf(repo, featureId));
  if (gitDir) await endOrphan(workspaceSlot(repo, dir).pidFile);
  await clearStaleLocks([
    join(repo.commonDir, 'refs/heads', `${branchOf(featureId)}.lock`),
    ...(gitDir ? ['index', 'HEAD', 'ORIG_HEAD', 'AUTO_MERGE'].map((name) => join(gitDir, `${name}.lock`)) : []),
  ]);
}

/**
 * What a feature's worktree has that none of these commits has: paths, and HEAD where a commit was made off the branch.
 * A worktree that Surety left unfinished has nothing, however much of it is missing.
 */
export async function unkeptWork(
  repo: Repository,
  featureId: string,
  config: Config | null,
  kept: (string | null | undefined)[],
): Promise<string[]> {
  await clearWreckage(repo, featureId);
  const dir = worktreeOf(repo, featureId);
  if (!isWhole(dir)) return [];
  const status = await worktreeStatus(dir).catch((error) => {
    throw new SuretyError('STATE_CORRUPT', `The worktree of ${featureId} is damaged. ${messageOf(error)}`, {
      next: `Save any uncommitted work in ${dir}, delete that folder, and run the command again. The commits are safe.`,
      retryable: true,
    });
  });
  const paths = workOf({ repo, dir, config: config ?? parseConfig('') }, status);
  if (kept.includes(status.head)) return paths;
  for (const commit of kept) if (commit && (await isAncestor(repo, status.head, commit))) return paths;
  return [...paths, 'HEAD'];
}

/**
 * Commits what an agent or a person left in the worktree, and returns the branch's tip.
 * `recorded` is the last commit that Surety knew: a person who has since taken it off the branch meant to.
 */
export async function recoverWorkspace(repo: Repository, feature: Feature, config: Config, recorded?: string) {
  const { feature_id, head_sha } = feature;
  const unkept = await unkeptWork(repo, feature_id, config, [head_sha, recorded]);
  if (unkept.length === 0) return head_sha;
  return commitWork(workspaceOf(repo, feature, config), `Keep unfinished work on ${feature_id}`);
}

/** Makes a deleted branch again where its worktree stands, which may be the last sign of its commits. */
export async function reviveBranch(repo: Repository, featureId: string): Promise<string | null> {
  const dir = worktreeOf(repo, featureId);
  const head = isWhole(dir) ? await askGit(dir, ['rev-parse', '--verify', '--quiet', 'HEAD']) : null;
  if (head) await moveBranch(repo, branchOf(featureId), head, null);
  return head;
}

export const isOwnCheckout = (worktree: string, checkout: string): boolean =>
  checkout === worktree || checkout === realPath(worktree);

/** Removes all that a feature has in the state directory. */
export async function removeWorkspace(repo: Repository, featureId: string): Promise<void> {
  const dir = worktreeOf(repo, featureId);
  const folders = [scratchOf(repo, featureId), ...(gitDirOf(dir) ? [workspaceSlot(repo, dir).folder] : [])];
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
  await removeWorktree(repo, dir);
}
