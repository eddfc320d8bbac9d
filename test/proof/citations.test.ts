import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { citationReader } from '../../src/core/proof/citations/read-citations.ts';
import { obligation } from './support.ts';

const OBLIGATIONS = [
  obligation('FR-003'),
  obligation('FR-004', { scenarios: ['Empty cart', 'Success'].map((title) => ({ title, text: '', line: 1 })) }),
  obligation('2.3'),
  obligation('2.4'),
  obligation(null, { obligation_id: 'OBL-3fa9c01b', title: 'Free shipping' }),
  obligation(null, { obligation_id: 'OBL-77aa0012', title: 'Free shipping threshold' }),
  obligation(null, { obligation_id: 'OBL-00000001', title: '满五十包邮' }),
];
const read = citationReader('001-pricing', OBLIGATIONS, ['002-cart']);
const labels = (...names: string[]) => [
  ...new Set(read(names).map(({ obligationId }) => obligationId.replace(/^OBL-for-/, ''))),
];

describe('a test cites', () => {
  test.each([
    ['FR-003 ships', 'FR-003'],
    ['test_fr_003_x', 'FR-003'],
    ['TestFR003', 'FR-003'],
    ['testFr003ShipsFree()', 'FR-003'],
    ['TestFR003AUserPays', 'FR-003'],
    ['ships [fr 003].', 'FR-003'],
    ['test_fr_003_2_items', 'FR-003'],
    ['TestShips/FR-003_free', 'FR-003'],
    ['req 2.3', '2.3'],
    ['test_req_2_3_rejects', '2.3'],
    ['TestReq2_3', '2.3'],
    ['2.3 rejects', '2.3'],
    ['rejects (2.3)', '2.3'],
    ['pricing 2.3 rejects', '2.3'],
    ['Requirements 2.3, 2.4', '2.3 2.4'],
    ['test_obl_3fa9c01b_ships', 'OBL-3fa9c01b'],
    ['TestOBL3FA9C01BShips', 'OBL-3fa9c01b'],
    ['gives free shipping at 50', 'OBL-3fa9c01b'],
    ['testFreeShippingThreshold', 'OBL-77aa0012'],
    ['测试满五十包邮的情况', 'OBL-00000001'],
    ['handles an empty cart', 'FR-004'],
  ])('%s → %s', (name, expected) => expect(labels(name).join(' ')).toBe(expected));

  test('by the name of any suite', () => expect(labels('FR-003', 'inner', 'ships')).toEqual(['FR-003']));

  test('in any case and with any separator', () => {
    const separator = fc.constantFrom('-', '_', ' ', '.', ': ', '');
    fc.assert(
      fc.property(
        fc.constantFrom('FR', 'fr', 'Fr'),
        separator,
        fc.constantFrom('', 'test_', 'ships, '),
        fc.constantFrom('', ' x', '_x', 'Ships'),
        (fr, gap, before, after) => {
          expect(labels(`${before}${fr}${gap}003${after}`)).toEqual(['FR-003']);
        },
      ),
      { seed: 1 },
    );
  });
});

test.each([
  'FR-0030',
  'NFR-003',
  'TestNFR003',
  'FR-003a',
  'FR-003B works',
  'FR-03',
  'FR-3',
  'FR-003.1',
  'xfr003',
  'costs 2.3',
  'req 12.3',
  'req 2.30',
  'req 2.3.1',
  'req 1.2.3',
  'test_req_2_3_1',
  'req 23',
  'test_x[2-3]',
  'OBL-3fa9c01b2',
  'carefree shipping',
  'success',
])('%s cites nothing', (name) => expect(labels(name)).toEqual([]));

test.each([
  [['FR-003'], true],
  [['FR-003 applies pricing rules'], true],
  [['002-pricing FR-003'], true],
  [['001-pricing FR-003'], false],
  [['TestPricingFR003'], false],
  [['test_001_pricing_fr_003'], false],
  [['FR-003 (pricing)'], false],
  [['TestPricing', 'test_fr_003'], false],
  [['pricing FR-004, FR-003'], false],
  [['pricing', '002-cart FR-003'], true],
  [['OBL-3fa9c01b'], false],
])('%j is bare: %s', (names, bare) => expect(read(names).at(-1)?.bare).toBe(bare));

test("another feature's id beside a source id is noticed", () => {
  expect(read(['002-cart FR-003'])[0].other).toEqual({ feature: '002-cart', beside: true });
});

test.each([
  ['FR-004 scenario 2', 1],
  ['FR-004.1', 0],
  ['FR-004 success', 1],
])('%s names a scenario', (name, index) => expect(read([name]).map(({ scenario }) => scenario)).toContain(index));
