import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { preparedPaths } from '../../checks/workspace.ts';
import type { Config } from '../../core/config/config.ts';
import { byproductsOf } from '../../core/coverage/byproducts.ts';
import type { WorkspacePolicy } from '../../core/execution/catalog.ts';
import { within } from '../../core/plan/paths.ts';
import { checkoutOf, moveBranch, tipOf } from '../../git/branches.ts';
import { commitIndex } from '../../git/commit.ts';
import { git, WITHOUT_HOOKS } from '../../git/git.ts';
import { combine } from '../../git/merge.ts';
import type { Repository } from '../../git/repository.ts';
import { attachWorktree, worktreeStatus } from '../../git/worktree.ts';
import { endOrphan } from '../../process/supervise.ts';
import { pidFileOf, worktreeOf } from './context.ts';

/** A feature's git worktree, where agents work. */
export interface Workspace {
  repo: Repository;
  dir: string;
  branch: string;
  config: Config;
  /** The last commit that Surety recorded. */
  head: string;
}

export type Feature = { feature_id: string; branch: string; head_sha: string };

export const workspaceOf = (
  repo: Repository,
  { feature_id, branch, head_sha }: Feature,
  config: Config,
): Workspace => ({
  repo,
  dir: worktreeOf(repo, feature_id),
  branch,
  config,
  head: head_sha,
});

export async function enterWorkspace(repo: Repository, feature: Feature, config: Config): Promise<Workspace> {
  const workspace = workspaceOf(repo, feature, config);
  await endOrphan(pidFileOf(repo, feature.feature_id));
  await attachWorktree(repo, workspace.dir, feature.branch);
  return workspace;
}

export interface Aftermath {
  head: string;
  /** What a read-only stage changed. It has been undone. */
  violations: string[];
}

/** After a stage: commits a builder's work, or makes sure that a read-only stage left none. */
export async function enforceWorkspacePolicy(
  workspace: Workspace,
  policy: WorkspacePolicy,
  message: string,
): Promise<Aftermath> {
  if (policy === 'workspace_write') return { head: await commitWork(workspace, message), violations: [] };
  const { dir, head, branch } = workspace;
  const status = await worktreeStatus(dir);
  const moved = status.head !== head || status.branch !== branch;
  const violations = [...workOf(workspace, status), ...(moved ? ['HEAD'] : [])];
  if (violations.length > 0) {
    for (const path of violations.filter((each) => status.untracked.includes(each)))
      rmSync(join(dir, path), { recursive: true, force: true });
    await git(dir, [...WITHOUT_HOOKS, 'checkout', '--quiet', '--force', '-B', branch, head]);
  }
  return { head, violations };
}

/** Changed paths, less what setting up and running the checks leave behind. */
export function workOf(
  { repo, dir, config }: Pick<Workspace, 'repo' | 'dir' | 'config'>,
  { changed, untracked }: { changed: string[]; untracked: string[] },
): string[] {
  const isByproduct = byproductsOf(config);
  const isPrepared = within(preparedPaths(repo, dir, config));
  return [...changed, ...untracked.filter((path) => !isByproduct(path) && !isPrepared(path))];
}

export async function commitWork(workspace: Workspace, message: string): Promise<string> {
  const { dir, branch } = workspace;
  const status = await worktreeStatus(dir);
  // A folder here is a repository of its own, which a commit could only point at.
  const paths = workOf(workspace, status).filter((path) => !path.endsWith('/'));
  let head = status.head;
  if (paths.length > 0) {
    await git(dir, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
      input: `${paths.join('\0')}\0`,
    });
    await commitIndex(dir, message);
    head = await git(dir, ['rev-parse', 'HEAD']);
  }
  return status.branch === branch ? head : returnToBranch(workspace, head);
}

/** Whoever worked here left the branch. What they committed is brought onto it. */
async function returnToBranch({ repo, dir, branch }: Workspace, stray: string): Promise<string> {
  const tip = await tipOf(repo, branch);
  const { commit } = await combine(repo, tip ?? stray, stray, `Bring work back onto ${branch}`);
  // The branch moves before the worktree leaves the stray commit, but never under the user: attaching refuses that.
  if (!(await checkoutOf(repo, branch))) await moveBranch(repo, branch, commit, tip);
  await attachWorktree(repo, dir, branch);
  return commit;
}
