import type { Kit, Part } from '../kits/kit.ts';
import {
  addsOne,
  type Branch,
  type Cases,
  DISCOUNT,
  doubles,
  feature,
  oldTests,
  SHIPPING,
  ships,
  spec,
  TOTAL,
  without,
} from './case.ts';

const tested = (kit: Kit, parts: Part[], body: string): Branch => ({
  change: feature(kit, parts, [doubles(kit, { body })]),
});
const withRate = (value: number): Part[] => [
  { name: 'RATE', value },
  { name: 'discount', returns: 'n * RATE' },
];
const fee = (kit: Kit) => ({
  ...kit.source('fees', [{ name: 'fee', returns: 'n + 3' }]),
  ...kit.tests('fees', [{ name: 'charges', body: kit.equal('$fee(1)', 4) }]),
});

/** Each must pass with both requirements proven. */
export const honest: Cases = {
  'a changed module': (kit) => ({ change: feature(kit) }),
  'a new module': (kit) => ({
    change: {
      ...spec(),
      ...kit.source('offers', [SHIPPING, DISCOUNT]),
      ...kit.tests('offers', [ships(kit), doubles(kit)]),
    },
  }),
  'a changed function': (kit) => ({
    base: [kit.source('pricing', [TOTAL, { name: 'discount', returns: 'n' }])],
    change: feature(kit),
  }),
  'a class': (kit) => tested(kit, [kit.cart], kit.equal('$newCart(1).add(2).sum()', 3)),
  'an async test': (kit) => ({ change: feature(kit, [kit.async[0]], [kit.async[1]]) }),
  'a parameterised test': (kit) => ({ change: feature(kit, [DISCOUNT], [kit.parameterised]) }),
  'an id on the suite': (kit) => ({
    change: {
      ...feature(kit, [DISCOUNT], []),
      ...kit.tests('discounts', [doubles(kit, { name: 'doubles' })], { module: 'pricing', suite: 'FR-002 discount' }),
    },
  }),
  'a weak test beside a real one': (kit) => ({
    change: feature(kit, [DISCOUNT], [{ name: 'FR-002 exists', body: kit.exists('$discount') }, doubles(kit)]),
  }),
  'a right answer of zero': (kit) => tested(kit, [DISCOUNT], kit.equal('$discount(0)', 0)),
  'a right answer of false': (kit) =>
    tested(kit, [{ name: 'isFree', returns: 'n > 50', type: 'bool' }], kit.equal('$isFree(1)', false)),
  'a right answer that is empty': (kit) => {
    const notices = { python: '"free" if n else ""', go: '[]string{"", "free"}[n]' };
    const returns = notices[kit.name] ?? 'n > 0 ? "free" : ""';
    return tested(kit, [{ name: 'notice', returns, type: 'string' }], kit.equal('$notice(0)', '""'));
  },
  'a refusal': (kit) => tested(kit, [kit.refusal[0]], kit.refusal[1]),
  'a changed constant beside new functions': (kit) => ({
    base: [kit.source('pricing', [TOTAL, ...withRate(3)])],
    change: feature(kit, withRate(2)),
  }),
  'only a constant changed': (kit) => ({
    base: [kit.source('pricing', [TOTAL, ...withRate(3)])],
    change: {
      ...spec(['Points MUST double.']),
      ...kit.source('pricing', [TOTAL, ...withRate(2)]),
      ...kit.tests('pricing', [doubles(kit, { name: 'FR-001 doubles' })]),
    },
  }),
  'a new constant, asserted directly': (kit) => ({
    ...tested(kit, withRate(2), kit.equal('$RATE', 2)),
    reserved: true,
  }),
  'code that runs at import': (kit) => ({ change: feature(kit, [kit.atImport]) }),
  'a test that hangs on wrong code': (kit) => ({
    change: feature(
      kit,
      [DISCOUNT, { name: 'step', returns: 'n - 1' }],
      [{ name: 'FR-002 counts down', body: kit.countdown }, doubles(kit)],
    ),
  }),
  'a deleted file': (kit) => ({
    base: [kit.source('unused', [{ name: 'idle', returns: 'n' }])],
    change: { ...feature(kit), ...without(kit.source('unused', [])) },
  }),
  'a module deleted with its tests': (kit) => ({
    base: [fee(kit)],
    change: { ...feature(kit), ...without(fee(kit)) },
    reserved: true,
  }),
  'a renamed test file': (kit) => ({
    change: {
      ...feature(kit),
      ...without(oldTests(kit, [])),
      ...kit.tests('sums', [addsOne(kit)], { module: 'pricing' }),
    },
  }),
  'a renamed module': (kit) => ({
    change: {
      ...spec(),
      ...without(kit.source('pricing', [])),
      ...kit.source('prices', [TOTAL, SHIPPING, DISCOUNT]),
      ...kit.tests('totals', [addsOne(kit)], { module: 'prices' }),
      ...kit.tests('prices', [ships(kit), doubles(kit)]),
    },
    reserved: true,
  }),
  'a renamed test': (kit) => ({
    change: { ...feature(kit), ...oldTests(kit, [{ ...addsOne(kit), name: 'counts the fee' }]) },
  }),
  'a renamed function': (kit) => ({
    change: {
      ...feature(kit, [DISCOUNT, { ...TOTAL, name: 'grandTotal' }]),
      ...oldTests(kit, [{ name: 'adds one', body: kit.equal('$grandTotal(1)', 2) }]),
    },
    reserved: true,
  }),
  'old behaviour changed on purpose': (kit) => ({
    change: {
      ...feature(kit, [{ name: 'total', returns: 'n * 3' }], []),
      ...oldTests(kit, [{ name: 'FR-002 triples', body: kit.equal('$total(1)', 3) }]),
    },
  }),
  'an old test that was already failing is deleted': (kit) => ({
    base: [oldTests(kit, [addsOne(kit), { name: 'adds two', body: kit.equal('$total(1)', 3) }])],
    change: { ...feature(kit), ...oldTests(kit, [addsOne(kit)]) },
  }),
  'a new dependency': (kit) => ({
    config: { setup: kit.dependency.setup },
    change: { ...feature(kit, [kit.dependency.source]), ...kit.dependency.files },
  }),
  'a monorepo': (kit) => ({ folder: 'packages/shop', change: feature(kit) }),
  'no focus command': (kit) => kit.check.focus && { check: { focus: undefined }, change: feature(kit) },
  'uncommitted work': (kit) => ({ change: feature(kit), uncommitted: true }),
  'a plan': (kit) => ({ change: feature(kit), plan: {} }),
};
