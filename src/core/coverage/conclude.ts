import { policyOf } from '../config/config.ts';
import type { Conclusion } from '../execution/conclusion.ts';
import { type Finding, isBlocking } from '../finding.ts';
import { sha256 } from '../hash.ts';
import type { CheckOutcome } from '../proof/evidence.ts';
import type { Audit, AuditEntry, Gap, GapClass } from './audit.ts';
import { auditEntries } from './entries.ts';
import type { Facts } from './facts.ts';
import { auditFindings } from './findings.ts';
import { rollUp } from './rollup.ts';
import { isUnsettled } from './verdicts.ts';

export function computeAudit(facts: Facts): Audit {
  const { manifest, plan, evidence } = facts;
  const policy = policyOf(facts.config);
  const entries = auditEntries(facts);
  const findings = auditFindings(facts, entries);
  const rollup = rollUp(entries);
  const unmet = unmetChecks({ checks: evidence.checks, findings });
  const conclusion = conclude(facts, entries, findings, unmet);
  const gaps = (gap: GapClass) => entries.filter((entry) => entry.gap === gap).map(gapOf);
  const enforced = policy.mode === 'enforce' && (unmet.length > 0 || findings.some(isBlocking));

  return {
    feature_id: manifest.feature_id,
    audit_version: 1,
    spec: { path: facts.specPath, sha256: manifest.spec_sha256, manifest: manifest.artifact_type },
    base_sha: facts.base,
    head_sha: facts.head,
    plan: plan && { plan_version: plan.plan_version, sha256: sha256(JSON.stringify(plan)) },
    mode: policy.mode,
    evidence: policy.evidence,
    conclusion,
    blocked: conclusion === 'failed' || enforced || entries.length === 0 || entries.some((entry) => entry.blocks),
    not_linked:
      facts.signOffs.links.size === 0 &&
      evidence.uncitedTests.length > 0 &&
      entries.some((entry) => entry.gap) &&
      entries.every((entry) => entry.tests.length === 0),
    entries,
    rollup,
    findings,
    checks: evidence.checks,
    runs: evidence.runs,
    uncited_tests: evidence.uncitedTests,
    reconciliation: {
      plan_decision: entries.some((entry) => entry.gap && entry.blocks) ? 'update_required' : 'no_update',
      reasons: reasonsFor(facts, entries, findings, unmet),
    },
    spec_traceability_audit: {
      planning_gaps: gaps('planning_gap'),
      implementation_gaps: gaps('implementation_gap'),
      verification_gaps: gaps('verification_gap'),
      rollup,
    },
  };
}

/** Required checks that did not pass, less those whose every failure is inherited and waived. */
export function unmetChecks({ checks, findings }: Pick<Audit, 'checks' | 'findings'>): CheckOutcome[] {
  const inherited = findings.filter(({ code }) => code === 'INHERITED_FAILURE');
  const allWaived = inherited.length > 0 && !inherited.some(isBlocking);
  return checks.filter((check) => check.required && check.result !== 'pass' && !(check.inherited && allWaived));
}

function conclude({ later }: Facts, entries: AuditEntry[], findings: Finding[], unmet: CheckOutcome[]): Conclusion {
  if (unmet.some(({ result }) => result === 'fail')) return 'failed';
  if (
    entries.length === 0 ||
    unmet.length > 0 ||
    later?.size ||
    entries.some(isUnsettled) ||
    findings.some(isBlocking)
  ) {
    return 'not_verified';
  }
  const allProven = entries.every(({ verdict }) => verdict === 'proven' || verdict === 'held');
  return allProven && findings.every(({ severity }) => severity === 'note') ? 'verified' : 'verified_with_reservations';
}

function reasonsFor(
  { manifest, later }: Facts,
  entries: AuditEntry[],
  findings: Finding[],
  unmet: CheckOutcome[],
): string[] {
  const having = (test: (entry: AuditEntry) => boolean) => entries.filter(test).length;
  const counts = {
    trace_missing: having(({ gap, trace_status }) => gap === 'planning_gap' && trace_status !== 'invalid'),
    trace_invalid: having(({ gap, trace_status }) => gap === 'planning_gap' && trace_status === 'invalid'),
    implementation_evidence_missing: having(({ gap }) => gap === 'implementation_gap'),
    verification_evidence_missing: having(({ gap }) => gap === 'verification_gap'),
    sign_off_missing: having(({ verdict }) => verdict === 'unconfirmed'),
    later_slices: later?.size ?? 0,
    checks_unmet: unmet.length,
    blocking_findings: findings.filter(isBlocking).length,
  };
  const reasons = [
    ...(manifest.artifact_type === 'verified' && entries.length > 0 ? [] : ['manifest_missing']),
    ...Object.entries(counts).flatMap(([reason, amount]) => (amount > 0 ? `${reason}:${amount}` : [])),
  ];
  return reasons.length > 0 ? reasons : ['reconciled_no_gaps'];
}

function gapOf(entry: AuditEntry): Gap {
  const { obligation_id, source_id, title, status, proof, reason, next_step } = entry;
  const { planned_paths, planned_test_paths, uncited_scenarios } = entry;
  return {
    obligation_id,
    source_id,
    title,
    status,
    proof,
    reason,
    next_step,
    planned_paths,
    planned_test_paths,
    uncited_scenarios,
  };
}
