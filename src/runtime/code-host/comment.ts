import * as z from 'zod';
import type { Audit } from '../../core/coverage/audit.ts';
import type { ReviewItem } from '../../core/cycle/feature-report.ts';
import { ReviewFinding } from '../../core/cycle/results.ts';
import type { FeatureState, StageRecord } from '../../core/cycle/state.ts';
import { STOPS } from '../../core/cycle/stops.ts';
import { stageEntry } from '../../core/execution/catalog.ts';
import { findingOutcomes, hiddenJson, renderReceipt } from '../../core/execution/receipt.ts';
import { blockingFindings, FINDING_ID } from '../../core/execution/review-ledger.ts';
import { stageOf } from '../../core/execution/stages.ts';
import { parseIfValid } from '../../core/parse-if-valid.ts';
import { abridge, count, shortSha } from '../../core/words.ts';
import { auditMarkdown, COMMENT_ROOM, linesWithin, markdownText, sizeOf } from '../../report/markdown.ts';
import { placeOf } from '../../report/text/layout.ts';

const MARKER = '<!-- surety-coverage -->';
const SECURITY_LINE = '<!-- surety-security-required -->';
const FINDING_LINE = /^<!-- surety-finding (\{.*\}) -->\r?$/gm;
const RECENT_RECEIPTS = 40;

/** What a receipt leaves out of an open finding, and another clone needs in order to have it fixed. */
const FindingNote = ReviewFinding.extend({ id: z.string().regex(FINDING_ID) });
export type FindingNote = z.infer<typeof FindingNote>;

export const isCoverageComment = (body: string): boolean => body.startsWith(MARKER);

export interface Coverage {
  state: FeatureState;
  audit: Audit;
  findings: ReviewItem[];
  /** As `owner/name`. */
  repo: string;
  pull: number;
}

/** The audit and the review for people, then what a fresh clone resumes from. */
export function coverageComment(coverage: Coverage): string {
  const { state, audit } = coverage;
  const findings = coverage.findings.toSorted((a, b) => Number(b.blocks_approval) - Number(a.blocks_approval));
  const shown = linesWithin(8000, findings, findingItem);
  const rest = [
    `#### Review\n\n${reviewLine(coverage)}`,
    shown.join('\n'),
    shown.length < findings.length && `… and ${findings.length - shown.length} more`,
    state.halt && `**Surety has stopped.** ${STOPS[state.halt.reason][0]}`,
    linesWithin(12_000, findings, findingLine).join('\n'),
    stageOf(state.execution, 'security').selected && SECURITY_LINE,
    receiptLines(coverage).join('\n'),
  ];
  const tail = rest.filter(Boolean).join('\n\n');
  return `${MARKER}\n${auditMarkdown(audit, COMMENT_ROOM - sizeOf(tail))}\n${tail}`;
}

function reviewLine({ state: { execution, review }, audit }: Coverage): string {
  const reviewed = execution.review.reviewed_head_sha;
  const blocking = blockingFindings(review.ledger).length;
  const standing = blocking > 0 ? `**${count(blocking, 'finding blocks', 'findings block')} this change.**` : '';
  if (reviewed !== audit.head_sha) return `This commit has not been reviewed yet. ${standing}`.trim();
  return `Reviewed at ${shortSha(audit.head_sha)}. ${standing || 'No finding blocks.'}`;
}

function findingItem(finding: ReviewItem): string {
  const { id, severity, blocks_approval, title } = finding;
  const words = markdownText(`${abridge(title, 200)} ${placeOf(finding)}`);
  return `- **${id}** (${severity}${blocks_approval ? ', blocks' : ''}) ${words}`;
}

function findingLine({ id, title, severity, blocks_approval, path, line, detail }: ReviewItem): string {
  const words = {
    title: abridge(title, 300),
    path: path && abridge(path, 200),
    detail: detail && abridge(detail, 600),
  };
  return `<!-- surety-finding ${hiddenJson({ id, severity, blocks_approval, line, ...words } satisfies FindingNote)} -->`;
}

/** A stage that may not comment leaves no receipt here. However long the cycle, each of the others keeps its last. */
function receiptLines({ state, repo, pull }: Coverage): string[] {
  const allowed = state.receipts.filter(({ stage }) => stageEntry(stage).publishes.includes('comment'));
  const lastOfStage = new Set<StageRecord>(new Map(allowed.map((record) => [record.stage, record])).values());
  return allowed
    .filter((record, index) => lastOfStage.has(record) || index >= allowed.length - RECENT_RECEIPTS)
    .map((record) =>
      renderReceipt({
        schema: 2,
        repo,
        change_request_id: String(pull),
        ...record,
        ...(record === allowed.at(-1) && { finding_outcomes: findingOutcomes(state.review.ledger) }),
      }),
    );
}

export function readNotes(body: string): { findings: FindingNote[]; securityRequired: boolean } {
  const findings = [...body.matchAll(FINDING_LINE)].flatMap(([, json = '']) => parseIfValid(FindingNote, json) ?? []);
  return { findings, securityRequired: body.includes(SECURITY_LINE) };
}
