import { branchOf } from '../../core/cycle/branch.ts';
import type { Finding } from '../../core/finding.ts';
import { tipOf } from '../../git/branches.ts';
import { isAncestor } from '../../git/objects.ts';
import { readOrigin } from '../../store/origin.ts';
import type { ChangeOptions, WorkingChange } from './working-change.ts';

/** Says so when there is no change to judge, and where the work may be. */
export async function nothingChanged(
  change: WorkingChange,
  { base }: ChangeOptions,
  featureId?: string,
): Promise<Finding[]> {
  if (change.changes.length > 0) return [];
  const finding: Finding = {
    code: 'NO_CHANGE',
    severity: 'note',
    message: `Nothing differs from ${change.baseBranch}.`,
  };
  // Against HEAD a person asks on purpose whether what was delivered still holds.
  if (base === 'HEAD') return [finding];
  const branch = (featureId && (await unmergedBranch(change, featureId))) || 'the branch with the work';
  return [{ ...finding, next_step: `Check out ${branch}, or name an earlier commit with --base.` }];
}

async function unmergedBranch({ repo, head }: WorkingChange, featureId: string): Promise<string | null> {
  const branch = branchOf(featureId);
  const tip = readOrigin(repo.root, featureId)?.run && (await tipOf(repo, branch));
  return tip && !(await isAncestor(repo, tip, head)) ? branch : null;
}
