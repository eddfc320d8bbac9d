import type { Audit, AuditEntry } from '../core/coverage/audit.ts';
import type { ChangeAudit } from '../core/coverage/change-audit.ts';
import { unmetChecks } from '../core/coverage/conclude.ts';
import { type Finding, isBlocking } from '../core/finding.ts';
import type { CheckOutcome } from '../core/proof/evidence.ts';
import { labelOf } from '../core/spec/manifest.ts';
import { abridge } from '../core/words.ts';
import { needsAttention } from './verdicts.ts';

/** What a CI tool shows at a line. Only what makes the audit exit with 1 is an error. */
export interface Problem {
  rule: string;
  level: 'error' | 'warning' | 'note';
  title: string;
  message: string;
  /** Null when the change has no spec. */
  place: { path: string; line: number } | null;
  /** The same from run to run. */
  key: string;
}

const lines = (...parts: (string | false | null | undefined)[]) => parts.filter(Boolean).join('\n');

export function gapProblem({ feature_id }: Audit, entry: AuditEntry): Problem {
  const label = labelOf(entry);
  return {
    rule: (entry.gap ?? 'sign_off_missing').toUpperCase(),
    level: entry.blocks ? 'error' : entry.advisory ? 'note' : 'warning',
    title: `${feature_id} ${label} is ${entry.verdict}${entry.advisory ? ' (advisory)' : ''}`,
    message: lines(`${label}: ${abridge(entry.title, 300)}`, entry.reason, entry.next_step),
    place: entry.source,
    key: `${feature_id}/${entry.obligation_id}`,
  };
}

export function checkProblem(audit: Audit, check: CheckOutcome): Problem {
  const failed = check.result === 'fail';
  const title = `The check "${check.name}" ${failed ? 'failed' : 'is unverified'}`;
  const tests = check.failed_tests.slice(0, 10).map(({ name, message }) => abridge(`"${name}" ${message}`, 300));
  return {
    rule: failed ? 'CHECK_FAILED' : 'CHECK_UNVERIFIED',
    level: audit.blocked && (failed || audit.mode === 'enforce') ? 'error' : 'warning',
    title,
    message: lines(
      `${title}. ${check.cause}`,
      ...(tests.length > 0 ? tests : check.output.trim().split('\n').slice(-12)),
    ),
    place: topOf(audit),
    key: `${audit.feature_id}/check/${check.name}`,
  };
}

/** The findings that block or qualify the conclusion. `audit` is null for those of a change with no spec. */
export function findingProblems(audit: Audit | null, findings: Finding[]): Problem[] {
  const enforced = !audit || audit.mode === 'enforce' || audit.entries.length === 0;
  const weighty = findings.filter(({ severity }) => severity !== 'note');
  const sources = new Map(weighty.length > 0 ? audit?.entries.map((entry) => [entry.obligation_id, entry.source]) : []);
  return weighty.map((finding) => {
    const { code, id, message, next_step, obligation_id = '', path, line = 1, subject } = finding;
    return {
      rule: code,
      level: !isBlocking(finding) ? 'note' : enforced ? 'error' : 'warning',
      title: [audit?.feature_id, code, id].filter(Boolean).join(' '),
      message: lines(message, next_step),
      place: path ? { path, line } : (sources.get(obligation_id) ?? (audit && topOf(audit))),
      key: [audit?.feature_id, code, obligation_id, path, subject].join('/'),
    };
  });
}

/** `spec.path` may be a folder, and a place needs a file. */
const topOf = ({ entries, spec }: Audit) => ({ path: entries[0]?.source.path ?? spec.path, line: 1 });

export function problemsOf(change: ChangeAudit): Problem[] {
  return [
    ...findingProblems(null, change.findings),
    ...change.audits.flatMap((audit) => [
      ...unmetChecks(audit).map((check) => checkProblem(audit, check)),
      ...findingProblems(audit, audit.findings),
      ...audit.entries.filter(needsAttention).map((entry) => gapProblem(audit, entry)),
    ]),
  ];
}

export const notesOf = ({ findings, audits }: ChangeAudit): Finding[] =>
  [...findings, ...audits.flatMap((audit) => audit.findings)].filter(({ severity }) => severity === 'note');
