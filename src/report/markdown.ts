import type { Audit, AuditEntry } from '../core/coverage/audit.ts';
import { unmetChecks } from '../core/coverage/conclude.ts';
import type { Finding } from '../core/finding.ts';
import type { CheckOutcome } from '../core/proof/evidence.ts';
import { labelOf } from '../core/spec/manifest.ts';
import { abridge, count, shortSha } from '../core/words.ts';
import { countsLine } from './counts.ts';
import { placeOf, printable } from './text/layout.ts';
import { needsAttention, nextCommand, verdictWords } from './verdicts.ts';

/** In UTF-8 bytes. GitHub refuses a comment of more than 65,536 characters, and this leaves a margin. */
export const COMMENT_ROOM = 64_000;
/** For the headline, the headings, the lines that count what was left out, and the next command. */
const FRAME_ROOM = 3000;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

export const sizeOf = (text: string): number => new TextEncoder().encode(text).length;

/**
 * One line in which GitHub finds no mention, issue reference or link. It looks for those after it has read the
 * Markdown, so no escape helps, and a zero-width space breaks them instead.
 */
export const inertText = (text: string, length = 300): string =>
  abridge(printable(text.replace(/\s/g, ' ')), length).replace(
    /@|#(?=\d)|GH-(?=\d)|:(?=\/\/)|www(?=\.)|(issues|pull)\/(?=\d)/gi,
    '$&\u200b',
  );

/** Text from a spec, a test or an agent, as Markdown that shows it and does nothing else. Not for the start of a line. */
export const markdownText = (text: string, length?: number): string =>
  inertText(text, length).replace(/[&<>\\`*_[\]|~$]/g, (mark) => ENTITIES[mark] ?? `\\${mark}`);

/** As many of the first items as fit in `room` bytes, a line each. */
export function linesWithin<Item>(room: number, items: readonly Item[], lineOf: (item: Item) => string): string[] {
  const lines: string[] = [];
  let left = room;
  for (const item of items) {
    const line = lineOf(item);
    left -= sizeOf(line) + 1;
    if (left < 0) break;
    lines.push(line);
  }
  return lines;
}

/** The audit for a comment or a job summary, in at most `room` bytes. What needs attention gets the room first. */
export function auditMarkdown(audit: Audit, room = COMMENT_ROOM): string {
  let left = room - FRAME_ROOM;
  function section<Item>(head: string, items: Item[], share: number, lineOf: (item: Item) => string): string {
    if (items.length === 0) return '';
    const lines = linesWithin(left * share, items, lineOf);
    left -= sizeOf(lines.join('\n'));
    const more = lines.length < items.length ? [`\n… and ${items.length - lines.length} more`] : [];
    return [head, ...lines, ...more].join('\n');
  }

  const rank = ({ severity }: Finding) => ['blocking', 'reservation', 'note'].indexOf(severity);
  const findings = audit.findings.toSorted((one, other) => rank(one) - rank(other));
  const open = audit.entries.filter(needsAttention);
  const rest = audit.entries.filter((entry) => !needsAttention(entry));
  const checks = section('#### Checks\n', unmetChecks(audit), 0.2, checkItem);
  const found = section('#### Findings\n', findings, 0.4, findingItem);
  const gaps = section(`#### Needs attention\n\n${tableHead('What is missing')}`, open, 1, openRow);
  const summary = `<details><summary>${count(rest.length, open.length > 0 ? 'other obligation' : 'obligation')}</summary>`;
  const others = section(`${summary}\n\n${tableHead('Evidence')}`, rest, 1, settledRow);

  const verdict = verdictWords(audit);
  const onlyReports = !audit.blocked && audit.conclusion === 'not_verified' && audit.mode !== 'enforce';
  const next = nextCommand(audit);
  const blocks = [
    `### Surety: ${markdownText(audit.feature_id)} ${audit.conclusion === 'failed' ? '' : 'is '}${verdict}`,
    `**${countsLine(audit.rollup)}** at ${shortSha(audit.head_sha)}`,
    onlyReports && `Nothing blocks, because the mode is \`${audit.mode}\`.`,
    checks,
    gaps,
    found,
    others && `${others}\n\n</details>`,
    next && `Next: ${commandMarkdown(next)}`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

/** A code span would copy a zero-width space into the terminal, so only a plain command gets one. */
const commandMarkdown = (command: string): string =>
  /^[\w ./"…-]{1,300}$/.test(command) ? `\`${command}\`` : markdownText(command, 200);

const tableHead = (last: string): string => `| Id | Obligation | Verdict | ${last} |\n|---|---|---|---|`;

function row(entry: AuditEntry, last: string): string {
  const verdict = `${entry.verdict}${entry.advisory ? ' (advisory)' : ''}`;
  return `| ${markdownText(labelOf(entry), 60)} | ${markdownText(entry.title, 140)} | ${verdict} | ${last} |`;
}

const openRow = (entry: AuditEntry): string =>
  row(entry, [entry.reason, entry.next_step, placeOf(entry.source)].map((part) => markdownText(part ?? '')).join(' '));

function settledRow(entry: AuditEntry): string {
  const [first, ...more] = entry.tests;
  const tests = first && `${abridge(first.name, 100)}${more.length > 0 ? ` and ${more.length} more` : ''}`;
  return row(entry, markdownText(entry.waiver?.reason ?? entry.reason ?? tests ?? '', 160));
}

function checkItem({ name, result, cause, failed_tests }: CheckOutcome): string {
  const tests = failed_tests
    .slice(0, 5)
    .map((test) => `\n  - "${markdownText(test.name, 100)}" ${markdownText(test.message, 120)}`);
  const ending = result === 'fail' ? 'failed' : 'is unverified';
  return `- The check "${markdownText(name)}" ${ending}. ${markdownText(cause)}${tests.join('')}`;
}

function findingItem(finding: Finding): string {
  const { severity, id, message, next_step } = finding;
  const words = [severity === 'blocking' && id, message, next_step, finding.line && placeOf(finding)];
  return `- **${severity}** ${words.flatMap((part) => (part ? markdownText(part) : [])).join(' ')}`;
}
