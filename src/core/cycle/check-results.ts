import type { Audit } from '../coverage/audit.ts';
import { unmetChecks } from '../coverage/conclude.ts';
import { activeChecks, checkNameOf } from '../execution/checks.ts';
import type { CheckResult, ExecutionPlan } from '../execution/schema.ts';

/** A result for each of the execution plan's checks, bound to the audited commit. */
export function resultsOf(plan: ExecutionPlan, audit: Audit): CheckResult[] {
  const outcomes = new Map(audit.checks.map((outcome) => [outcome.name, outcome]));
  const unmet = new Set(unmetChecks(audit));
  return activeChecks(plan).map((check) => {
    const outcome = outcomes.get(checkNameOf(check));
    const record = { id: check.id, head_sha: audit.head_sha, attempts: [] };
    if (!outcome || outcome.result === 'unverified' || (outcome.focused && outcome.result === 'pass')) {
      return { ...record, result: 'unverified', evidence: [], cause: outcome ? 'inconclusive' : 'omitted' };
    }
    const waived = outcome.required && outcome.result === 'fail' && !unmet.has(outcome);
    const passed = outcome.result === 'pass' || waived;
    // The contract ties a result to its exit code, while a report can fail a command that exits 0.
    const evidence = [{ exit_code: passed ? 0 : outcome.exit_code || 1, executed: outcome.executed }];
    return {
      ...record,
      result: passed ? 'pass' : 'fail',
      evidence,
      cause: waived ? 'inherited failures are waived' : passed ? '' : 'defect',
    };
  });
}
