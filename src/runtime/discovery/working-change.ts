import { join } from 'node:path';
import { currentHead, findBase } from '../../git/base.ts';
import { changesBetween } from '../../git/changes.ts';
import { ciBranches } from '../../git/ci-branches.ts';
import { git, splitNul } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import { scratchCommit, snapshotWorkingTree, withScratchIndex } from '../../git/snapshot.ts';
import type { Search } from './candidate.ts';

export interface ChangeOptions {
  /** The default is the pull request's target in CI, and elsewhere the repository's default branch. */
  base?: string;
  /** A test for the files that reports go to. `audit > report.xml` makes one before the audit starts. */
  isReport?: (file: string) => boolean;
}

export interface WorkingChange extends Search {
  checkedOut: string;
  baseBranch: string;
}

/** The working tree against its merge base. */
export async function workingChange(repo: Repository, options: ChangeOptions): Promise<WorkingChange> {
  const { commit, branch } = await currentHead(repo);
  const ci = ciBranches(process.env);
  const isCiCheckout = branch === null || branch === ci.source;
  const target = options.base ?? (isCiCheckout ? ci.target : undefined);
  const [base, snapshot] = await Promise.all([
    findBase(repo, { commit, branch }, target),
    snapshotWorkingTree(repo, commit),
  ]);
  const head =
    snapshot !== commit && options.isReport ? await withoutReports(repo, commit, snapshot, options.isReport) : snapshot;
  const changes = await changesBetween(repo, base.commit, head);
  const named = branch ?? ci.source ?? null;
  return { repo, base: base.commit, baseBranch: base.branch, head, checkedOut: commit, branch: named, changes };
}

async function withoutReports(repo: Repository, commit: string, snapshot: string, isReport: (file: string) => boolean) {
  const listing = await git(repo.root, ['diff-tree', '-r', '-z', '--name-status', commit, snapshot]);
  const fields = splitNul(listing);
  const reports = fields.filter(
    (path, at) => at % 2 === 1 && fields[at - 1] === 'A' && isReport(join(repo.root, path)),
  );
  if (reports.length === 0) return snapshot;
  if (2 * reports.length === fields.length) return commit;
  return withScratchIndex(async (env) => {
    await git(repo.root, ['read-tree', snapshot], { env });
    await git(repo.root, ['update-index', '--force-remove', '--', ...reports], { env });
    return scratchCommit(repo, await git(repo.root, ['write-tree'], { env }), commit, 'Uncommitted work');
  });
}
