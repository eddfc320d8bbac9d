import type { Audit, AuditEntry } from '../../core/coverage/audit.ts';
import { unmetChecks } from '../../core/coverage/conclude.ts';
import type { CheckOutcome, UncitedTest } from '../../core/proof/evidence.ts';
import { labelOf } from '../../core/spec/manifest.ts';
import { abridge, count, shortSha } from '../../core/words.ts';
import { countsLine } from '../counts.ts';
import { isDoubted, needsAttention, nextCommand, verdictWords } from '../verdicts.ts';
import { findingLines, firstOf, indented, page, placeOf } from './layout.ts';

const MOST_LISTED = 25;

export function auditText(audit: Audit): string {
  const next = nextCommand(audit);
  return page(headline(audit), ...auditBlocks(audit), next && `Next: ${next}`);
}

function headline(audit: Audit): string {
  const verdict = verdictWords(audit);
  return `${audit.feature_id}  ${verdict}  ${countsLine(audit.rollup)}  at ${shortSha(audit.head_sha)}`;
}

/** Only what needs attention. */
export function auditBlocks(audit: Audit): string[][] {
  const entries = audit.entries.filter(needsAttention).filter((entry) => !(audit.not_linked && entry.gap));
  const held = audit.entries.filter((entry) => entry.awaits_checks).length;
  const scenarios = audit.entries.filter((entry) => entry.status === 'verified' && entry.uncited_scenarios.length > 0);
  const findings = (severity: string) => audit.findings.filter((finding) => finding.severity === severity);
  const onlyReports = !audit.blocked && (audit.entries.some(needsAttention) || findings('blocking').length > 0);
  return [
    unmetChecks(audit).flatMap(checkLines),
    held > 0 ? [`  ${count(held, 'obligation waits', 'obligations wait')} only for the checks to pass.`] : [],
    audit.not_linked ? notLinkedLines(audit) : [],
    firstOf(entries, MOST_LISTED, entryLines),
    firstOf(findings('blocking'), MOST_LISTED, findingLines),
    firstOf(audit.entries.filter(isDoubted), 5, entryLines),
    [
      ...firstOf(findings('reservation'), MOST_LISTED, findingLines),
      ...firstOf(scenarios, 10, scenarioLines),
      ...firstOf(findings('note'), 10, findingLines),
      ...(onlyReports ? [`  · Nothing blocks, because ${leniency(audit)}.`] : []),
    ],
  ];
}

function leniency({ mode, entries }: Audit): string {
  if (mode !== 'enforce') return `the mode is ${mode}`;
  const gap = entries.find((entry) => entry.gap && !entry.advisory)?.gap;
  if (!gap) return 'what is open is advisory';
  return `${gap === 'planning_gap' ? 'block_on_missing_trace' : 'block_on_verification_missing'} is off`;
}

function entryLines(entry: AuditEntry): string[] {
  const label = labelOf(entry);
  const margin = label.length + 6;
  const file = entry.tests.find((test) => test.file)?.file;
  const title = `${abridge(entry.title, 100)}${entry.advisory ? ' (advisory)' : ''}`;
  return [
    `  ${entry.gap ? '✗' : isDoubted(entry) ? '!' : '?'} ${label}  ${title}  ${placeOf(entry.source)}`,
    ...indented(`${entry.reason}${file && !entry.reason?.includes(file) ? `  ${file}` : ''}`, margin),
    ...(entry.next_step ? indented(entry.next_step, margin) : []),
  ];
}

function checkLines({ name, result, cause, failed_tests, output }: CheckOutcome): string[] {
  const failures = firstOf(failed_tests, 10, (test) => [
    `  "${abridge(test.name, 100)}"  ${abridge(test.message, 120)}`,
  ]);
  const detail =
    failures.length > 0
      ? failures
      : output
          .trim()
          .split('\n')
          .slice(-12)
          .map((line) => `  │ ${line}`);
  return [
    `  ✗ The check "${name}" ${result === 'fail' ? 'failed' : 'is unverified'}. ${cause}`,
    ...(failures.length > 0 || output.trim() ? detail.map((line) => `  ${line}`) : []),
  ];
}

function notLinkedLines({ entries, uncited_tests: tests }: Audit): string[] {
  const group = (heading: string, needsChange: UncitedTest['needs_change']) => {
    const some = tests.filter((test) => test.needs_change === needsChange);
    const lines = firstOf(some, 10, (test) => [`    ${abridge(test.name, 100)}  ${test.file ?? ''}`.trimEnd()]);
    return some.length > 0 ? [`  ${heading} (${some.length}):`, ...lines] : [];
  };
  return [
    `  No test cites any of the ${count(entries.length, 'obligation')} yet. Links do that without renaming a test.`,
    ...group('Tests in changed files that need the change', true),
    ...group('Those that pass without it, or whatever it does', false),
    ...group('Tests in changed files', null),
  ];
}

function scenarioLines(entry: AuditEntry): string[] {
  const titles = entry.uncited_scenarios.map((title) => `"${abridge(title, 50)}"`);
  return [`  · ${labelOf(entry)} has scenarios that no test cites: ${titles.join(', ')}.`];
}
