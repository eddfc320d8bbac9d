import { hasReport, policyOf, runsOnlyAtMerge } from '../config/config.ts';
import type { Finding } from '../finding.ts';
import { sha256 } from '../hash.ts';
import { labelOf } from '../spec/manifest.ts';
import { listSome } from '../words.ts';
import type { AuditEntry, Verdict } from './audit.ts';
import type { Facts } from './facts.ts';
import { scopeFindings } from './scope.ts';

/** With these waived there would be no audit left. */
const UNWAIVABLE = new Set([
  'NO_OBLIGATIONS',
  'NO_CHECKS',
  'NO_REPORT',
  'SPEC_MANIFEST_MISSING',
  'CHECK_NOT_AUTHORISED',
  'CONFLICT_MARKERS',
  'SIGN_OFF_UNMATCHED',
]);

const WEAKER_THAN_PROOF: Partial<Record<Verdict, string>> = {
  tested: 'Tests pass, but fall short of proof',
  built: 'Shown by changed paths, not by a test',
  preserved: 'Signed off as unchanged behaviour, so passing tests are enough',
  manual: 'Checked by a person',
  waived: 'Waived',
  remaining: 'Left for another delivery',
};

export function auditFindings(facts: Facts, entries: AuditEntry[]): Finding[] {
  const { manifest, signOffs, plan, evidence } = facts;
  const findings = [
    ...setUpFindings(facts),
    ...manifest.findings.map((finding) => ({ ...finding, requires_human: true })),
    ...signOffs.findings,
    ...facts.findings,
    ...evidence.findings,
    ...(plan ? scopeFindings(plan, facts.changes) : []),
    ...reservations(entries),
  ];
  return findings.map((finding) => {
    if (finding.severity !== 'blocking' || UNWAIVABLE.has(finding.code)) return finding;
    const identity = [finding.code, finding.obligation_id, finding.path, finding.subject];
    const id = `FND-${sha256(JSON.stringify(identity)).slice(0, 8)}`;
    const waiver = signOffs.waivers.get(id.toUpperCase());
    if (!waiver) return { ...finding, id };
    return {
      ...finding,
      id,
      severity: 'reservation',
      message: `${finding.message} Waived: ${waiver.reason}`,
      next_step: undefined,
    };
  });
}

function* setUpFindings({ manifest, manifestRequired, config, plan, specPath, evidence }: Facts): Generator<Finding> {
  const needsPerson = { severity: 'blocking', requires_human: true } as const;
  const level = policyOf(config).evidence;
  const checks = Object.values(config.checks);
  if (manifest.artifact_type !== 'verified' && manifest.obligations.length > 0) {
    yield {
      ...needsPerson,
      ...(manifestRequired
        ? { code: 'SPEC_MANIFEST_MISSING' }
        : { code: 'MANIFEST_UNPROMOTED', severity: 'reservation' }),
      message: 'The obligations were inferred and not promoted, so Surety cannot enforce them yet.',
      next_step: `Read them with \`surety manifest ${specPath}\`, then add --accept.`,
    };
  }
  if (checks.length === 0) {
    const next_step = 'Add your test command to surety.yaml, under `checks`.';
    yield { ...needsPerson, code: 'NO_CHECKS', message: 'There is no check to run.', next_step };
  } else if (level !== 'paths' && !hasReport(config)) {
    const message = `"evidence: ${level}" reads test results, and no check has a report.`;
    yield {
      ...needsPerson,
      code: 'NO_REPORT',
      message,
      next_step: 'Have the tests write JUnit XML, and name it under `report`.',
    };
  }
  if (!plan?.plan_trace) {
    const cause = plan ? 'The plan has no trace' : 'There is no plan';
    yield {
      code: 'TRACE_DERIVED',
      severity: 'note',
      message: `${cause}, so the trace is derived from citations, links and the diff.`,
    };
  }
  for (const [name, check] of Object.entries(config.checks)) {
    if (!runsOnlyAtMerge(check) || evidence.checks.some((outcome) => outcome.name === name)) continue;
    yield { code: 'MERGE_CHECK', severity: 'note', message: `The check "${name}" runs only in \`surety merge\`.` };
  }
  for (const { name, required, result, cause, focused } of evidence.checks) {
    if (!required && result !== 'pass') {
      yield {
        code: 'OPTIONAL_CHECK_FAILED',
        severity: 'note',
        message: `The optional check "${name}" did not pass. ${cause}`,
      };
    }
    if (focused) {
      yield { code: 'FOCUSED_RUN', severity: 'reservation', message: `The check "${name}" did not run in full.` };
    }
  }
}

function* reservations(entries: AuditEntry[]): Generator<Finding> {
  for (const [verdict, text] of Object.entries(WEAKER_THAN_PROOF)) {
    const labels = entries.filter((entry) => entry.verdict === verdict).map(labelOf);
    const message = `${text}: ${listSome(labels, 8)}.`;
    if (labels.length > 0) yield { code: 'NOT_PROVEN', severity: 'reservation', subject: verdict, message };
  }
}
