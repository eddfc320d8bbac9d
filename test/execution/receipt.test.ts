import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findingOutcomes, parseReceipts, renderReceipt } from '../../src/core/execution/receipt.ts';
import { claimFixed, recordReview } from '../../src/core/execution/review-ledger.ts';
import { HEAD, NEXT_HEAD, refusal } from './support.ts';

const receipt: any = {
  schema: 2,
  repo: 'acme/shop',
  change_request_id: '7',
  stage: 'rereview',
  attempt_id: 'a1',
  status: 'APPROVED',
  head_sha: HEAD,
  plan_id: 'plan-1',
  revision: 4,
  digest: 'c'.repeat(64),
  provenance: 'runtime',
};
const open = { id: 'REV-001', status: 'open' };
const manual = {
  provenance: 'manual',
  operator: 'maintainer',
  confirmed_head: HEAD,
  checks: [{ name: 'test', result: 'pass', evidence: 'ran' }],
};

test('no value can end the comment, and every receipt reads back (surety VER-10)', () => {
  const awkward = fc.array(fc.constantFrom('-', '-->', '--!>', '<!-- code-cycle-stage ', '\n', '"', '\\', 'é'), {
    minLength: 1,
  });
  const property = fc.property(awkward, (parts) => {
    const written = { ...receipt, attempt_id: parts.join('') };
    const line = renderReceipt(written);
    expect(line.slice('<!--'.length, -'-->'.length)).not.toMatch(/--|[<>\n]/);
    expect(parseReceipts(`Approved.\r\n\r\n${line}\r\n`)).toEqual([written]);
  });
  fc.assert(property, { seed: 1 });
});

test('a receipt that is quoted, malformed or absent is none', () => {
  const comments = [
    `${renderReceipt(receipt)}\nsaid the agent`,
    `> ${renderReceipt(receipt)}`,
    '<!-- code-cycle-stage {"schema":2} -->',
    '<!-- code-cycle-stage { -->',
    '',
  ];
  expect(comments.map(parseReceipts)).toEqual(comments.map(() => []));
});

test('every receipt at the end of a comment is read', () => {
  const receipts = [receipt, { ...receipt, attempt_id: 'a2' }];
  expect(parseReceipts(['Coverage', ...receipts.map(renderReceipt)].join('\n'))).toEqual(receipts);
});

test('a claimed fix is still open in a receipt', () => {
  const { ledger } = recordReview([], [{ hash: 'h', severity: 'low', blocks: true }]);
  expect(findingOutcomes(claimFixed(ledger))).toEqual([open]);
});

test('a complete manual receipt is read', () => {
  expect(parseReceipts(renderReceipt({ ...receipt, ...manual }))).toMatchObject([manual]);
});

test.each([
  [{ digest: undefined }, /together/],
  [{ head_sha: 'abc' }, /head_sha/],
  [{ finding_outcomes: [open, open] }, /repeated/],
  [{ ...manual, stage: 'review' }, /manual/],
  [{ ...manual, confirmed_head: NEXT_HEAD }, /manual/],
  [{ ...manual, checks: [] }, /manual/],
  [{ ...manual, finding_outcomes: [open] }, /manual/],
])('a receipt with %j is refused', (fields, message) => {
  expect(refusal(() => renderReceipt({ ...receipt, ...fields })).message).toMatch(message);
});
