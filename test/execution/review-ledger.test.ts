import { expect, test } from 'vitest';
import {
  blockingFindings,
  claimFixed,
  fingerprintFinding,
  type Ledger,
  recordReview,
  stubbornFindings,
  waiveFinding,
} from '../../src/core/execution/review-ledger.ts';
import { refusal } from './support.ts';

const finding = (title: string, fields = {}) =>
  fingerprintFinding({ title, path: 'src/cart.js', severity: 'high', blocks_approval: true, ...fields });
const blocking = (ledger: Ledger) => blockingFindings(ledger).map(({ id }) => id);
const first = recordReview([], [finding('Total is off by one'), finding('No input check')]).ledger;

test('a finding keeps its id by its content, or by the id that the reviewer echoes', () => {
  const again = [
    finding('no  input check.', { line: 9 }),
    finding('Reworded', { id: 'rev-001' }),
    finding('New', { id: 'REV-077' }),
  ];
  expect(recordReview(first, again).ids).toEqual(['REV-002', 'REV-001', 'REV-003']);
});

test('a first review that numbers its own findings does not merge them', () => {
  expect(recordReview([], [finding('A', { id: 'REV-002' }), finding('B', { id: 'REV-001' })]).ids).toEqual([
    'REV-001',
    'REV-002',
  ]);
});

test('the ledger holds no title and no path', () => {
  expect(JSON.stringify([first, finding('Total', { id: 'Total' })])).not.toMatch(/total|cart/i);
});

test('a finding that nobody fixed keeps its block, whatever the next review says', () => {
  const softened = finding('No input check', { blocks_approval: false });
  expect(blocking(recordReview(first, [softened]).ledger)).toEqual(['REV-001', 'REV-002']);
});

test('a claimed fix blocks until a review leaves it undisputed', () => {
  const claimed = claimFixed(first);
  expect(blocking(claimed)).toEqual(['REV-001', 'REV-002']);
  expect(blocking(recordReview(claimed, []).ledger)).toEqual([]);
});

test('a finding that survives two fixes is stubborn, however often one review repeats it', () => {
  const survive = (ledger: Ledger) =>
    recordReview(claimFixed(ledger), [finding('No input check'), finding('No input check')]).ledger;
  expect(stubbornFindings(survive(first))).toEqual([]);
  expect(stubbornFindings(survive(survive(first)))).toMatchObject([{ id: 'REV-002', survivals: 2 }]);
});

test('a waiver holds when the finding is reported again, and lapses when its id is given to other words', () => {
  const waived = waiveFinding(first, 'REV-002');
  expect(blocking(recordReview(waived, [finding('No input check')]).ledger)).toEqual(['REV-001']);
  expect(blocking(recordReview(waived, [finding('Leaks the key', { id: 'REV-002' })]).ledger)).toEqual([
    'REV-001',
    'REV-003',
  ]);
  expect(refusal(() => waiveFinding(first, 'REV-009')).message).toMatch(/REV-009/);
});
