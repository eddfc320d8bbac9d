import type { AuditEntry, Rollup, Status } from './audit.ts';

const ratio = (part: number, whole: number) => (whole === 0 ? null : part / whole);

export function rollUp(entries: AuditEntry[]): Rollup {
  const having = (status: Status) => entries.filter((entry) => entry.status === status).length;
  const [verified, inProgress, missing] = [having('verified'), having('in_progress'), having('missing_trace')];
  const inScope = entries.filter(({ status }) => status !== 'deferred' && status !== 'out_of_scope');
  const toVerify = inScope.filter((entry) => entry.verification_evidence.required);

  const verdicts: Rollup['verdicts'] = {};
  for (const { verdict } of entries) verdicts[verdict] = (verdicts[verdict] ?? 0) + 1;
  return {
    total_obligations: entries.length,
    verified_count: verified,
    in_progress_count: inProgress,
    planned_only_count: having('planned_only'),
    missing_trace_count: missing,
    deferred_count: having('deferred'),
    out_of_scope_count: having('out_of_scope'),
    traceability_ratio: ratio(entries.length - missing, entries.length),
    implementation_ratio: ratio(verified + inProgress, inScope.length),
    verification_ratio: ratio(toVerify.filter(({ status }) => status === 'verified').length, toVerify.length),
    verdicts,
  };
}
