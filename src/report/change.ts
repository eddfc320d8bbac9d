import type { ChangeAudit } from '../core/coverage/change-audit.ts';
import { count, inWords, shortSha } from '../core/words.ts';
import { auditMarkdown, COMMENT_ROOM, markdownText } from './markdown.ts';
import { auditText } from './text/audit.ts';
import { findingLines, page } from './text/layout.ts';

export const changeHeadline = ({ audits, conclusion }: ChangeAudit): string =>
  audits.length === 0 ? 'No spec found' : `${count(audits.length, 'spec')}: ${inWords(conclusion)}`;

export function changeText(change: ChangeAudit): string {
  const { audits, findings, head_sha } = change;
  const lead = page(`${changeHeadline(change)}  at ${shortSha(head_sha)}`, findings.flatMap(findingLines));
  return [...(audits.length === 1 ? [] : [lead]), ...audits.map(auditText)].join('\n');
}

/** Several audits share the room of one comment. */
export function changeMarkdown(change: ChangeAudit): string {
  const { audits, findings } = change;
  const items = findings.map(
    ({ message, next_step = '' }) => `\n- ${markdownText(message)} ${markdownText(next_step)}`,
  );
  const lead = `## ${changeHeadline(change)}\n${items.join('')}\n`;
  const parts = audits.map((audit) => auditMarkdown(audit, COMMENT_ROOM / audits.length));
  return [...(audits.length === 1 ? [] : [lead]), ...parts].join('\n');
}
