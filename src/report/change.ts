import type { ChangeAudit } from '../core/coverage/change-audit.ts';
import { count, shortSha } from '../core/words.ts';
import { auditMarkdown, COMMENT_ROOM, markdownText } from './markdown.ts';
import { auditText } from './text/audit.ts';
import { findingLines, inWords, page } from './text/layout.ts';

const overall = ({ audits, conclusion }: ChangeAudit) => `${count(audits.length, 'spec')}: ${inWords(conclusion)}`;

export function changeText(change: ChangeAudit): string {
  const { audits, findings, head_sha } = change;
  if (audits.length === 0) return page(`No spec found  at ${shortSha(head_sha)}`, findings.flatMap(findingLines));
  return [...(audits.length > 1 ? [page(overall(change))] : []), ...audits.map(auditText)].join('\n');
}

/** Several audits share the room of one comment. */
export function changeMarkdown(change: ChangeAudit): string {
  const { audits, findings } = change;
  if (audits.length === 0) {
    const items = findings.map(
      ({ message, next_step = '' }) => `- ${markdownText(message)} ${markdownText(next_step)}`,
    );
    return `### Surety: no spec found\n\n${items.join('\n')}\n`;
  }
  const parts = audits.map((audit) => auditMarkdown(audit, COMMENT_ROOM / audits.length));
  return [...(audits.length > 1 ? [`## Surety audited ${overall(change)}\n`] : []), ...parts].join('\n');
}
