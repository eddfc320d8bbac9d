import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import type { Audit } from '../../src/core/coverage/audit.ts';
import { parseReceipts } from '../../src/core/execution/receipt.ts';
import { auditMarkdown, markdownText, sizeOf } from '../../src/report/markdown.ts';
import { coverageComment, readNotes } from '../../src/runtime/code-host/comment.ts';

const HEAD = 'a'.repeat(40);
const PIECES =
  '@a #1 GH-2 <b> <!-- --> &#64; | ` * _ [a](b) ![a](b) \\ ~~ https://a.io www.a.io a@b.io \n \r # x é'.split(' ');

const many = <Item>(length: number, make: (n: number) => Item) => Array.from({ length }, (_, index) => make(index + 1));

function auditOf(words: string, open: number): Audit {
  const entry = (n: number) => ({
    obligation_id: `OBL-${n}`,
    source_id: `FR-${n}`,
    title: words,
    source: { path: 'spec.md', line: n },
    tests: [{ name: words }],
    ...(n > 1000 - open
      ? { verdict: 'open', gap: 'verification_gap', reason: words, next_step: words }
      : { verdict: 'proven' }),
  });
  return {
    feature_id: 'pricing',
    spec: { path: 'spec.md' },
    head_sha: HEAD,
    mode: 'enforce',
    conclusion: 'not_verified',
    entries: many(1000, entry),
    rollup: { verdicts: { proven: 1000 - open, open } },
    findings: many(open, () => ({ severity: 'blocking', message: words, next_step: words })),
    checks: [],
  } as any;
}

test('any text renders as that text, in its own cell, with nothing for GitHub to act on', () => {
  const renderer = new MarkdownIt({ html: true });
  const property = fc.property(fc.array(fc.constantFrom(...PIECES)), (pieces) => {
    const text = `a${pieces.join('')}z`;
    const tokens = renderer
      .parse(`| ${markdownText(text, 1000)} |\n|---|`, {})
      .flatMap(({ children }) => children ?? []);
    const shown = tokens.map(({ content }) => content).join('');
    expect(tokens.filter(({ type }) => type !== 'text')).toEqual([]);
    expect(shown).not.toMatch(/@\w|#\d|GH-\d|:\/\/|www\./);
    expect(shown.replaceAll('\u200b', '')).toBe(text.replace(/\s+/g, ' '));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('an audit of 1,000 obligations fits a comment, with the open ones first and the rest counted', () => {
  const markdown = auditMarkdown(auditOf('The price MUST be right. '.repeat(9), 2));
  expect(sizeOf(markdown)).toBeLessThan(65_536);
  expect(markdown).toMatch(/^### Surety: pricing is not verified\n\n\*\*998 proven, 2 open\*\*/);
  expect(markdown.indexOf('| FR-1000 |')).toBeLessThan(markdown.indexOf('| FR-1 |'));
  expect(markdown.split('| proven |').length - 1 + Number(/… and (\d+) more/.exec(markdown)?.[1])).toBe(998);
});

test.each(['<@&', '価格'])(
  'a long cycle with much of %s still fits, with every stage and every open finding',
  (piece) => {
    const words = piece.repeat(500);
    const ledger = many(300, (n) => ({ id: `REV-${String(n).padStart(3, '0')}`, status: 'open', blocks: true }));
    const record = (n: number) => ({
      stage: n === 1 ? 'implement' : 'rereview',
      attempt_id: `cycle-${n}`,
      status: 'DONE',
      head_sha: HEAD,
      plan_id: 'plan-1',
      revision: n,
      digest: 'b'.repeat(64),
    });
    const execution = { review: {}, stages: [{ stage_id: 'security' }] };
    const body = coverageComment({
      state: { execution, review: { ledger }, receipts: many(500, record) } as any,
      audit: auditOf(words, 1000),
      findings: ledger.map(({ id }) => ({
        id,
        title: words,
        detail: words,
        severity: 'low',
        blocks_approval: true,
        survivals: 0,
      })),
      repo: 'acme/shop',
      pull: 70,
    });
    expect(sizeOf(body)).toBeLessThan(65_536);
    const receipts = parseReceipts(body);
    expect([receipts[0]?.stage, receipts.at(-1)?.finding_outcomes?.length]).toEqual(['implement', 300]);
    expect(readNotes(body).findings[0]?.title).toContain(piece);
  },
);
