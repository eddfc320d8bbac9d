import type { Change } from '../../core/change.ts';
import type { Audit, AuditEntry } from '../../core/coverage/audit.ts';
import { computeAudit } from '../../core/coverage/conclude.ts';
import { rollUp } from '../../core/coverage/rollup.ts';
import type { Finding } from '../../core/finding.ts';
import { resolveSignOffs } from '../../core/sign-offs/resolve.ts';
import { readBaseSpec } from '../base-spec.ts';
import type { Trial } from '../judge.ts';
import { homeOf, isLoneSpec } from './catalog.ts';

const MARKDOWN = /\.(md|markdown|mdx)$/i;
const ATTACHMENT = /\.(png|jpe?g|gif|svg|pdf)$|\/contracts\/[^/]+\.(ya?ml|json)$|\/\.(openspec\.yaml|config\.kiro)$/i;
/** Sign-offs, and what spec tools rewrite as they plan. */
const COMES_WITH_A_SPEC = /\.surety\.yaml$|^(AGENTS|CLAUDE|GEMINI)\.md$|^\.specify\/feature\.json$/;
/** These speak of evidence, and none was looked for. */
const BESIDE_THE_POINT = new Set(['NO_CHECKS', 'NO_REPORT', 'NO_CONFIG', 'TRACE_DERIVED', 'NOT_PROVEN']);

/** Some spec changed, and nothing else did but what comes with one. `known` are specs wherever they lie. */
export function touchesOnlySpecs(changes: Change[], known: string[] = []): boolean {
  const moved = changes.flatMap(({ path, renamedFrom }) => (known.includes(path) && renamedFrom) || []);
  const isSpec = (path: string) =>
    MARKDOWN.test(path) && (known.includes(path) || moved.includes(path) || isLoneSpec(path) || homeOf(path) !== null);
  const mayChange = (path: string) =>
    isSpec(path) || COMES_WITH_A_SPEC.test(path) || (ATTACHMENT.test(path) && homeOf(path) !== null);
  return changes.some(({ path }) => isSpec(path)) && changes.every(({ path }) => mayChange(path));
}

/** Such a change claims no work, so no check runs, nothing blocks and nothing is verified. Its cuts are still shown. */
export async function auditSpecsOnly({ repo, inputs, base, head, changes, findings = [] }: Trial): Promise<Audit> {
  const edits = await readBaseSpec(repo, inputs, base, changes);
  const audit = computeAudit({
    ...inputs,
    specPath: inputs.location.path,
    signOffs: resolveSignOffs(inputs.signOffs, inputs.manifest),
    plan: null,
    base,
    head,
    changes: [],
    exists: () => false,
    evidence: { checks: [], proofs: new Map(), findings: [], uncitedTests: [], runs: [], reproduces: null },
    findings: [...inputs.findings, ...edits.findings, ...findings],
  });
  const entries = audit.entries.map(
    (entry): AuditEntry => ({
      ...entry,
      verdict: 'remaining',
      gap: null,
      blocks: false,
      reason: null,
      next_step: null,
    }),
  );
  const rollup = rollUp(entries);
  const message = 'The change touches only specs. It passes, but no check ran and nothing is verified.';
  return {
    ...audit,
    conclusion: 'not_verified',
    blocked: false,
    entries,
    rollup,
    findings: [
      { code: 'SPECS_ONLY', severity: 'note', message },
      ...audit.findings.filter(({ code }) => !BESIDE_THE_POINT.has(code)).map(withoutBlocking),
    ],
    reconciliation: { plan_decision: 'no_update', reasons: ['specs_only'] },
    spec_traceability_audit: { planning_gaps: [], implementation_gaps: [], verification_gaps: [], rollup },
  };
}

function withoutBlocking({ id: _, ...finding }: Finding): Finding {
  if (finding.severity !== 'blocking') return finding;
  const next_step = finding.code === 'OBLIGATION_CUT' ? undefined : finding.next_step;
  return { ...finding, severity: 'reservation', next_step };
}
