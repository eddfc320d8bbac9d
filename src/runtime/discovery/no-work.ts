import type { Audit, AuditEntry } from '../../core/coverage/audit.ts';
import { byproductsOf } from '../../core/coverage/byproducts.ts';
import { computeAudit } from '../../core/coverage/conclude.ts';
import { rollUp } from '../../core/coverage/rollup.ts';
import { type Finding, isBlocking } from '../../core/finding.ts';
import { resolveSignOffs } from '../../core/sign-offs/resolve.ts';
import { readBaseSpec } from '../base-spec.ts';
import { judge, type Trial } from '../judge.ts';
import { touchesOnlySpecs } from './specs-only.ts';

/** These speak of evidence, and none was looked for. */
const BESIDE_THE_POINT = new Set(['NO_CHECKS', 'NO_REPORT', 'NO_CONFIG', 'TRACE_DERIVED', 'NOT_PROVEN']);

/** As `judge`, except that a change to specs alone claims no work: it passes, and verifies nothing. */
export async function judgeUnlessNoWork(trial: Trial, isNamed: boolean): Promise<Audit> {
  const { inputs, plan } = trial;
  const { files } = inputs.location;
  const isByproduct = byproductsOf(inputs.config);
  const changes = trial.changes.filter(({ path }) => !isByproduct(path));
  if (!touchesOnlySpecs(changes, files)) return judge(trial);
  if (!isNamed) return passing(await withoutEvidence(trial));

  // Whoever names a spec asks where it stands, and hears if it cannot be enforced or its plan was not carried out.
  const audit = await judge(trial);
  const isNew = changes.some(
    ({ path, status, renamedFrom }) => files.includes(path) && status === 'added' && !renamedFrom,
  );
  const brokeACheck = audit.checks.some(
    ({ required, result, inherited }) => required && result === 'fail' && !inherited,
  );
  const stands = inputs.manifestRequired || audit.entries.length === 0 || (plan && isNew) || brokeACheck;
  return stands || !audit.blocked ? audit : passing(audit);
}

async function withoutEvidence({ repo, inputs, base, head, changes, findings = [] }: Trial): Promise<Audit> {
  const edits = await readBaseSpec(repo, inputs, base, changes);
  const audit = computeAudit({
    ...inputs,
    specPath: inputs.location.path,
    signOffs: resolveSignOffs(inputs.signOffs, inputs.manifest),
    enforcedAtBase: new Set(edits.enforced),
    plan: null,
    base,
    head,
    changes: [],
    exists: () => false,
    evidence: { checks: [], proofs: new Map(), findings: [], uncitedTests: [], runs: [], reproduces: null },
    findings: [...inputs.findings, ...edits.findings, ...findings],
  });
  const entries = audit.entries.map(
    (entry): AuditEntry => ({ ...entry, verdict: 'remaining', gap: null, reason: null, next_step: null }),
  );
  const rollup = rollUp(entries);
  return {
    ...audit,
    entries,
    rollup,
    findings: audit.findings.filter(({ code }) => !BESIDE_THE_POINT.has(code)),
    spec_traceability_audit: { planning_gaps: [], implementation_gaps: [], verification_gaps: [], rollup },
  };
}

/** Nothing blocks but a cut, or a requirement could be dropped in one pull request and never missed in the next. */
function passing(audit: Audit): Audit {
  const findings = audit.findings.map((finding) =>
    finding.code === 'OBLIGATION_CUT' ? finding : withoutBlocking(finding),
  );
  const message = 'The change touches only specs, so it owes no work. It verifies nothing.';
  return {
    ...audit,
    conclusion: audit.conclusion === 'failed' ? 'failed' : 'not_verified',
    blocked: audit.mode === 'enforce' && findings.some(isBlocking),
    entries: audit.entries.map((entry) => ({ ...entry, blocks: false })),
    findings: [{ code: 'SPECS_ONLY', severity: 'note', message }, ...findings],
    reconciliation: { plan_decision: 'no_update', reasons: ['specs_only'] },
  };
}

function withoutBlocking({ id: _, ...finding }: Finding): Finding {
  return isBlocking(finding) ? { ...finding, severity: 'reservation' } : finding;
}
