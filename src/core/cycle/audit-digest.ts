import type { Audit, GapClass, Rollup } from '../coverage/audit.ts';
import { unmetChecks } from '../coverage/conclude.ts';
import type { Conclusion } from '../execution/conclusion.ts';
import { type Finding, isBlocking } from '../finding.ts';
import { sha256 } from '../hash.ts';
import type { CheckOutcome } from '../proof/evidence.ts';

/** As much of an audit as the cycle's rules need. */
export interface AuditDigest {
  artifact: string;
  /** The inputs that it judged by. */
  inputs: string;
  head_sha: string;
  conclusion: Conclusion;
  blocked: boolean;
  rollup: Rollup;
  /** What an agent is asked to close. */
  work: Record<GapClass | 'failed_checks' | 'findings', number>;
  /** Equal for two audits that hold the same evidence. */
  fingerprint: string;
}

/** What blocks and can be closed by an agent. The rest of what blocks waits for a person. */
export function agentWork(audit: Audit) {
  const forPerson = new Set(
    audit.findings.filter(({ code }) => code === 'CHECK_NOT_AUTHORISED').map(({ subject }) => subject),
  );
  const isTheChangesFault = ({ name, inherited }: CheckOutcome) => !inherited && !forPerson.has(name);
  // No mode lets a branch with conflict markers through.
  const blocks = (finding: Finding) => audit.mode === 'enforce' || finding.code === 'CONFLICT_MARKERS';
  // With no report, no test that an agent wrote could be seen.
  const unclosable = audit.findings.some(({ code }) => code === 'NO_REPORT') ? 'verification_gap' : null;
  return {
    entries: audit.entries.filter(
      ({ gap, blocks, awaits_checks }) => gap && gap !== unclosable && blocks && !awaits_checks,
    ),
    checks: unmetChecks(audit).filter(isTheChangesFault),
    findings: audit.findings.filter((finding) => isBlocking(finding) && blocks(finding) && !finding.requires_human),
  };
}

export function digestAudit(audit: Audit, artifact: string, inputs: string): AuditDigest {
  const { entries, checks, findings } = agentWork(audit);
  const gaps = (gap: GapClass) => entries.filter((entry) => entry.gap === gap).length;
  const failed = checks.filter(({ result }) => result === 'fail').length;
  const evidence = [
    audit.entries.map(({ status, proof, tests }) => [status, proof, tests.map(({ name, runs }) => [name, runs])]),
    // A check with no report fails opaquely, so any new commit may have changed how it fails.
    checks.map(({ name, result, cause, failed_tests: tests }) => [
      name,
      cause,
      result === 'fail' && tests.length === 0 ? audit.head_sha : tests.map((test) => test.name),
    ]),
    findings.map(({ id }) => id),
  ];
  return {
    artifact,
    inputs,
    head_sha: audit.head_sha,
    conclusion: audit.conclusion,
    blocked: audit.blocked,
    rollup: audit.rollup,
    work: {
      planning_gap: gaps('planning_gap'),
      implementation_gap: gaps('implementation_gap'),
      verification_gap: gaps('verification_gap'),
      failed_checks: failed,
      // A check that showed nothing, as when no test exists yet, says less than the gaps beside it.
      findings: findings.length + (entries.length > 0 ? 0 : checks.length - failed),
    },
    fingerprint: sha256(JSON.stringify(evidence)),
  };
}

export const openWork = ({ work }: Pick<AuditDigest, 'work'>): number =>
  Object.values(work).reduce((sum, amount) => sum + amount, 0);
