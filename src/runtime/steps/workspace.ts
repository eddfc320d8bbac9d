import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { preparedPaths } from '../../checks/workspace.ts';
import type { Config } from '../../core/config/config.ts';
import { byproductsOf } from '../../core/coverage/byproducts.ts';
import type { WorkspacePolicy } from '../../core/execution/catalog.ts';
import { within } from '../../core/plan/paths.ts';
import { moveBranch } from '../../git/branches.ts';
import { commitIndex } from '../../git/commit.ts';
import { git, WITHOUT_HOOKS } from '../../git/git.ts';
import { combine } from '../../git/merge.ts';
import { isAncestor, resolveCommit } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { attachWorktree, gitDirOf, worktreeStatus } from '../../git/worktree.ts';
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

type Feature = { feature_id: string; branch: string; head_sha: string };

const workspaceOf = (repo: Repository, { feature_id, branch, head_sha }: Feature, config: Config): Workspace => ({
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

/** Ends an agent that outlived Surety, and commits what it or a person left in the worktree. Returns the branch's tip. */
export async function recoverWorkspace(repo: Repository, feature: Feature, config: Config): Promise<string> {
  await endOrphan(pidFileOf(repo, feature.feature_id));
  const workspace = workspaceOf(repo, feature, config);
  const gitDir = gitDirOf(workspace.dir);
  if (!gitDir) return feature.head_sha;
  for (const lock of ['index.lock', 'HEAD.lock']) rmSync(join(gitDir, lock), { force: true });
  const status = await worktreeStatus(workspace.dir);
  const isIdle = status.branch === null && (await isAncestor(repo, status.head, feature.head_sha));
  if (isIdle && workOf(workspace, status).length === 0) return feature.head_sha;
  return commitWork(workspace, `Keep unfinished work on ${feature.feature_id}`);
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
function workOf(
  { dir, config }: Workspace,
  { changed, untracked }: { changed: string[]; untracked: string[] },
): string[] {
  const isByproduct = byproductsOf(config);
  const isPrepared = within(preparedPaths(dir));
  return [...changed, ...untracked.filter((path) => !isByproduct(path) && !isPrepared(path))];
}

async function commitWork(workspace: Workspace, message: string): Promise<string> {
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
  const tip = await resolveCommit(repo, `refs/heads/${branch}`);
  const { commit } = await combine(repo, tip ?? stray, stray, `Bring work back onto ${branch}`);
  // Attaching first lets git refuse a branch that the user has checked out.
  if (!tip) await moveBranch(repo, branch, commit, null);
  await attachWorktree(repo, dir, branch);
  await git(dir, [...WITHOUT_HOOKS, 'merge', '--quiet', '--ff-only', commit]);
  return commit;
}
