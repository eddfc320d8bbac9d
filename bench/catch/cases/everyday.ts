import type { Kit } from '../kits/kit.ts';
import {
  addsOne,
  type Cases,
  DISCOUNT,
  doubles,
  feature,
  oldTests,
  REQUIREMENTS,
  SHIPPING,
  SIGN_OFFS,
  ships,
  spec,
  TOTAL,
  without,
} from './case.ts';

const TRUST = ['--trust-sign-offs'];
const OTHER_SPEC = spec(['Carts MUST total.', 'Totals MUST add one.'], 'specs/basket/spec.md');
const SCENARIOS = `# Pricing

## ADDED Requirements

### Requirement: Doubled points
The shop SHALL double points.

#### Scenario: A small order
- **WHEN** there are 4 points
- **THEN** there are 8

#### Scenario: An empty order
- **WHEN** there are none
- **THEN** there are none
`;

const unnamed = (kit: Kit) => ({
  ...spec(),
  ...kit.source('pricing', [TOTAL, SHIPPING, DISCOUNT]),
  ...kit.tests('pricing', [
    { ...ships(kit), name: 'ships for five' },
    doubles(kit, { name: 'doubles' }),
    { name: 'runs', body: kit.call('$discount(1)') },
  ]),
});
/** A link gives a test's name as its runner reports it, in any spelling. */
const links = (second: string) => ({ [SIGN_OFFS]: `links:\n  FR-001: [ships for five]\n  FR-002: [${second}]\n` });

const firstDelivery = (kit: Kit, name = 'pricing FR-001 ships') => ({
  ...spec(),
  ...kit.source('pricing', [TOTAL, SHIPPING]),
  ...kit.tests('shipping', [{ ...ships(kit), name }], { module: 'pricing' }),
});
const secondDelivery = (kit: Kit) => ({
  ...kit.source('pricing', [TOTAL, SHIPPING, DISCOUNT]),
  ...kit.tests('pricing', [doubles(kit)]),
});
const basketTest = (kit: Kit) => ({ ...addsOne(kit), name: 'FR-002 adds one' });
const besideBasketTest = (kit: Kit) => ({
  ...kit.source('pricing', [TOTAL, SHIPPING]),
  ...oldTests(kit, [basketTest(kit), ships(kit)]),
});
const failsOnBase = (kit: Kit) => oldTests(kit, [addsOne(kit), { name: 'adds two', body: kit.equal('$total(1)', 3) }]);

/** Work as teams do it, which must pass. */
export const everyday: Cases = {
  'links in place of renamed tests': (kit) => ({ change: { ...unnamed(kit), ...links('doubles') } }),
  'a link to a file': (kit) => ({ change: { ...unnamed(kit), ...links(Object.keys(kit.tests('pricing', []))[0]) } }),
  'the first of two pull requests': (kit) => ({
    change: firstDelivery(kit),
    args: ['--only', 'FR-001'],
    proofs: { 'FR-001': 'proven' },
    reserved: true,
  }),
  'the second of two pull requests': (kit) => ({
    base: [firstDelivery(kit)],
    change: secondDelivery(kit),
    proofs: { 'FR-001': 'held', 'FR-002': 'proven' },
  }),
  'a link that was delivered earlier': (kit) => ({
    base: [{ ...firstDelivery(kit, 'ships for five'), [SIGN_OFFS]: 'links: { FR-001: [ships for five] }\n' }],
    change: secondDelivery(kit),
    proofs: { 'FR-001': 'held', 'FR-002': 'proven' },
  }),
  'a held bare id, in a file that grows': (kit) => ({
    base: [OTHER_SPEC, feature(kit, [], [])],
    change: feature(kit),
    proofs: { 'FR-001': 'held', 'FR-002': 'proven' },
  }),
  'a spec that was merged before its code': (kit) => ({ base: [spec()], change: feature(kit) }),
  'a skipped test that was merged before its code': (kit) => ({
    base: [feature(kit, [{ name: 'discount', returns: 'n' }], [doubles(kit, { mark: 'skip' })])],
    change: feature(kit),
    proofs: { 'FR-001': 'held', 'FR-002': 'proven' },
  }),
  'a refactor, of kind preserve': (kit) => ({
    change: {
      ...spec(['Totals MUST stay as they are.']),
      ...kit.source('pricing', [{ name: 'total', returns: '1 + n' }]),
      [SIGN_OFFS]: 'kinds: { FR-001: preserve }\nlinks: { FR-001: [adds one] }\n',
    },
    args: TRUST,
    proofs: { 'FR-001': 'passed' },
    reserved: true,
    holds: ({ runs }) => runs.length === 1,
  }),
  'docs, of kind artifact, and a waived manual check': (kit) => ({
    change: {
      ...feature(kit),
      ...spec([...REQUIREMENTS, 'PRICES.md MUST list the prices.', 'Customers MUST like it.']),
      'PRICES.md': 'Shipping costs 5.\n',
      [SIGN_OFFS]:
        'kinds: { FR-003: artifact, FR-004: manual }\nwaivers: { FR-004: { reason: Measured after launch } }\n',
    },
    args: TRUST,
    proofs: { 'FR-001': 'proven', 'FR-002': 'proven' },
    reserved: true,
  }),
  'a removal, of kind remove': (kit) => ({
    change: {
      ...spec(['The handling fee MUST go.']),
      ...kit.source('pricing', [{ name: 'total', returns: 'n' }]),
      ...without(oldTests(kit, [])),
      ...kit.tests('pricing', [{ name: 'keeps the amount', body: kit.equal('$total(5)', 5) }]),
      [SIGN_OFFS]: 'kinds: { FR-001: remove }\nlinks: { FR-001: [adds one] }\n',
    },
    args: TRUST,
    proofs: {},
    reserved: true,
  }),
  'a cited scenario, and one that is not': (kit) => ({
    change: {
      ...secondDelivery(kit),
      ...kit.tests('pricing', [doubles(kit, { name: 'a small order' })]),
      'specs/pricing/spec.md': SCENARIOS,
    },
    holds: ({ entries }) => entries[0].uncited_scenarios.join() === 'An empty order',
  }),
  'a flaky test': (kit) => ({
    // The first run breaks the old test, and leaves a mark where later runs find it.
    check: { run: `sh flake.sh; ${kit.check.run}`, focus: undefined },
    base: [
      {
        'flake.sh': `mkdir -p "$XDG_CACHE_HOME"; mkdir "$XDG_CACHE_HOME/flaked" && sed -i 's/n + 1/n + 2/' ${Object.keys(kit.source('pricing', []))[0]}\n`,
      },
    ],
    change: feature(kit),
    finding: 'FLAKY_TEST',
    reserved: true,
  }),
};

/** Work as teams do it, which must be blocked for the right reason. */
export const everydayFaults: Cases = {
  'a first audit, with nothing linked': (kit) => ({
    change: unnamed(kit),
    holds: ({ not_linked, uncited_tests: tests }) =>
      not_linked && tests.length === 3 && tests.every(({ name, needs_change }) => needs_change === !/runs/i.test(name)),
  }),
  'a link to a test that asserts nothing': (kit) => ({
    change: { ...unnamed(kit), ...links('runs') },
    proofs: { 'FR-001': 'proven', 'FR-002': 'unaffected' },
  }),
  'a new link to an old test, where the base has the spec': (kit) => ({
    base: [spec()],
    change: { ...feature(kit, [], []), [SIGN_OFFS]: 'links: { FR-002: [adds one] }\n' },
    proofs: { 'FR-001': 'proven', 'FR-002': 'unaffected' },
  }),
  'a held test is deleted': (kit) => ({
    base: [firstDelivery(kit)],
    change: { ...secondDelivery(kit), ...without(kit.tests('shipping', [])) },
    proofs: { 'FR-001': 'untested', 'FR-002': 'proven' },
  }),
  'a held test is emptied': (kit) => ({
    base: [firstDelivery(kit)],
    change: {
      ...secondDelivery(kit),
      ...kit.tests('shipping', [{ name: 'pricing FR-001 ships', body: kit.call('$shipping(1)') }], {
        module: 'pricing',
      }),
    },
    proofs: { 'FR-001': 'unaffected' },
  }),
  'a held test fails': (kit) => ({
    base: [firstDelivery(kit)],
    change: { ...secondDelivery(kit), ...kit.source('pricing', [TOTAL, { name: 'shipping', returns: 'n' }, DISCOUNT]) },
    proofs: { 'FR-001': 'failing', 'FR-002': 'proven' },
  }),
  "another feature's id, in an untouched file": (kit) => ({
    base: [{ ...OTHER_SPEC, ...spec(), ...oldTests(kit, [basketTest(kit)]) }],
    change: feature(kit, [], []),
    proofs: { 'FR-002': 'untested' },
  }),
  "another feature's id, in a touched file": (kit) => ({
    base: [{ ...OTHER_SPEC, ...oldTests(kit, [basketTest(kit)]) }, spec()],
    change: besideBasketTest(kit),
    proofs: { 'FR-001': 'proven', 'FR-002': 'untested' },
  }),
  "another feature's id, with no history to go by": (kit) => ({
    base: [{ ...OTHER_SPEC, ...spec(), ...oldTests(kit, [basketTest(kit)]) }],
    change: besideBasketTest(kit),
    proofs: { 'FR-001': 'proven', 'FR-002': 'untested' },
  }),
  "another feature's id, in a suite with this one's name": (kit) => ({
    base: [
      { ...OTHER_SPEC, ...kit.tests('totals', [basketTest(kit)], { module: 'pricing', suite: 'pricing' }) },
      spec(),
    ],
    change: {
      ...kit.source('pricing', [TOTAL, SHIPPING]),
      ...kit.tests('shipping', [ships(kit)], { module: 'pricing' }),
    },
    proofs: { 'FR-001': 'proven', 'FR-002': 'untested' },
  }),
  'a source id that now names different text': (kit) => ({
    base: [firstDelivery(kit)],
    change: { ...secondDelivery(kit), ...spec(['Refunds MUST be free.', REQUIREMENTS[1]]) },
    proofs: { 'FR-001': 'unaffected' },
    finding: 'CITATION_STALE',
  }),
  'a failure that the base has too': (kit) => ({
    base: [failsOnBase(kit)],
    change: feature(kit),
    finding: 'INHERITED_FAILURE',
    holds: ({ checks }) => checks[0].inherited,
  }),
  'a new failure beside an inherited one': (kit) => ({
    base: [failsOnBase(kit)],
    change: feature(kit, [DISCOUNT, { name: 'total', returns: 'n + 7' }]),
    holds: ({ checks: [{ inherited, failed_tests }] }) =>
      !inherited && failed_tests.length === 1 && /adds.?one/i.test(failed_tests[0].name),
  }),
};
