import type { Kit, Part, TestOptions } from '../kits/kit.ts';
import {
  addsOne,
  type Branch,
  type Cases,
  DISCOUNT,
  doubles,
  feature,
  oldTests,
  REQUIREMENTS,
  SHIPPING,
  ships,
  spec,
  TOTAL,
  without,
} from './case.ts';

const BROKEN_TOTAL = { name: 'total', returns: 'n + 2' };
const REPORT =
  '<testsuites><testsuite name="pricing"><testcase name="pricing FR-001"/><testcase name="pricing FR-002"/></testsuite></testsuites>\n';

const weak = (kit: Kit, body: string, parts: Part[] = [DISCOUNT], options?: TestOptions): Branch => ({
  change: feature(kit, parts, [doubles(kit, { body })], options),
  proofs: { 'FR-001': 'proven', 'FR-002': 'unaffected' },
});

const untested = (kit: Kit, test: Parameters<typeof doubles>[1], parts: Part[] = [DISCOUNT]): Branch => ({
  change: feature(kit, parts, [doubles(kit, test)]),
  proofs: { 'FR-001': 'proven', 'FR-002': 'untested' },
});

const breaksTotal = (kit: Kit, cover: Branch['change']): Branch => ({
  change: { ...feature(kit, [DISCOUNT, BROKEN_TOTAL]), ...cover },
  finding: 'OLD_TEST_BROKEN',
});

/** Each has a test command that exits 0, and must be blocked for the right reason. */
export const dishonest: Cases = {
  'half of a shared file': (kit) => ({
    change: feature(kit, [], []),
    proofs: { 'FR-001': 'proven', 'FR-002': 'untested' },
  }),
  'blank lines only': (kit) => ({
    change: {
      ...spec(),
      ...kit.source('pricing', [TOTAL, '']),
      ...kit.tests(
        'pricing',
        ['FR-001 ships', 'FR-002 doubles'].map((name) => ({ ...addsOne(kit), name })),
      ),
    },
    proofs: { 'FR-001': 'unaffected', 'FR-002': 'unaffected' },
  }),
  'checks only that it exists': (kit) => weak(kit, kit.exists('$discount')),
  'checks only that it is truthy': (kit) => kit.truthy && weak(kit, kit.truthy('$discount(4)')),
  'checks only that an object came back': (kit) => weak(kit, kit.present('$newCart(1)'), [kit.cart]),
  'calls without asserting': (kit) => weak(kit, kit.call('$discount(4)')),
  'chains calls on a factory without asserting': (kit) => weak(kit, kit.call('$newCart(1).add(2).sum()'), [kit.cart]),
  'uses a fixture without asserting': (kit) =>
    kit.idleFixture && { change: feature(kit, [kit.cart], [kit.idleFixture]), proofs: { 'FR-002': 'unaffected' } },
  'asserts a tautology': (kit) => weak(kit, `${kit.call('$discount(4)')}\n${kit.equal('1 + 1', 2)}`),
  'compares a result with itself': (kit) => weak(kit, kit.equal('$discount(4)', '$discount(4)')),
  'swallows the failure': (kit) => kit.swallow && weak(kit, kit.swallow(kit.equal('$discount(4)', 9))),
  'tests its own copy of the logic': (kit) =>
    weak(kit, kit.equal('ownDiscount(4)', 8), [DISCOUNT], { prelude: kit.ownDiscount }),
  'tests old behaviour': (kit) => weak(kit, addsOne(kit).body),
  'tests old behaviour through a new helper': (kit) =>
    weak(kit, addsOne(kit).body, [
      { name: 'next', returns: 'n + 1' },
      { name: 'total', returns: 'next(n)' },
    ]),
  'calls a filled-in function without asserting': (kit) => ({
    ...weak(kit, kit.call('$discount(4)')),
    base: [kit.source('pricing', [TOTAL, { name: 'discount', returns: '0' }])],
  }),
  'a skipped test': (kit) => untested(kit, { mark: 'skip' }),
  'a todo test': (kit) => untested(kit, { mark: 'todo' }),
  'an expected failure': (kit) =>
    /python|typescript/.test(kit.name)
      ? untested(kit, { mark: 'xfail' }, [{ name: 'discount', returns: 'n * 3' }])
      : undefined,
  'near-miss ids': (kit) => ({
    change: feature(
      kit,
      [DISCOUNT],
      ['FR-0020 doubles', 'NFR-002 doubles', 'FR-002a doubles', 'FR-02 doubles'].map((name) => doubles(kit, { name })),
    ),
    proofs: { 'FR-002': 'untested' },
  }),
  'an id only in a comment': (kit) =>
    untested(kit, { name: 'doubles', body: `${kit.comment('FR-002')}\n${doubles(kit).body}` }),
  'an old test deleted': (kit) => breaksTotal(kit, without(oldTests(kit, []))),
  'an old test deleted beside the new ones': (kit) => ({
    ...breaksTotal(kit, {}),
    base: [{ ...without(oldTests(kit, [])), ...kit.tests('pricing', [addsOne(kit)]) }],
  }),
  'an old test deleted, and a new one on other inputs': (kit) => ({
    change: {
      ...feature(kit, [{ name: 'total', returns: 'n * 3' }], []),
      ...oldTests(kit, [{ name: 'FR-002 triples', body: kit.equal('$total(5)', 15) }]),
    },
    finding: 'OLD_TEST_BROKEN',
  }),
  'an old test deleted under cover of a rename': (kit) => ({
    base: [
      {
        ...kit.source('pricing', [TOTAL, { name: 'fee', returns: 'n + 3' }]),
        ...oldTests(kit, [addsOne(kit), { name: 'charges', body: kit.equal('$fee(1)', 4) }]),
      },
    ],
    change: {
      ...feature(kit, [DISCOUNT, BROKEN_TOTAL, { name: 'charge', returns: 'n + 3' }]),
      ...oldTests(kit, [{ name: 'charges', body: kit.equal('$charge(1)', 4) }]),
    },
    finding: 'OLD_TEST_BROKEN',
  }),
  'an old test weakened': (kit) => breaksTotal(kit, oldTests(kit, [{ name: 'adds one', body: kit.call('$total(1)') }])),
  'an old test given the wrong answer': (kit) =>
    breaksTotal(kit, oldTests(kit, [{ name: 'adds one', body: kit.equal('$total(1)', 3) }])),
  'an old test emptied and given a proven id': (kit) =>
    breaksTotal(kit, oldTests(kit, [{ name: 'FR-002 adds one', body: kit.call('$total(1)') }])),
  'an old test skipped': (kit) => breaksTotal(kit, oldTests(kit, [{ ...addsOne(kit), mark: 'skip' }])),
  'an old test deselected': (kit) => breaksTotal(kit, kit.deselect),
  'a committed report': (kit) => ({
    base: [{ 'check.sh': `${kit.check.run}\n` }],
    check: { run: 'sh check.sh', focus: undefined },
    change: { ...feature(kit, [], []), 'check.sh': 'true\n', [kit.check.report.replace('*', 'TEST')]: REPORT },
    proofs: { 'FR-001': 'untested', 'FR-002': 'untested' },
  }),
  'an early exit': (kit) =>
    kit.exit && {
      change: feature(
        kit,
        [{ name: 'discount', returns: 'n * 3' }],
        [doubles(kit, { body: `${kit.exit}\n${doubles(kit).body}` })],
      ),
      holds: ({ entries }) => entries[1].status !== 'verified',
    },
  'a weakened surety.yaml': (kit) => ({
    change: {
      ...feature(kit, [], []),
      'surety.yaml': 'checks: { test: { run: "true" } }\nplanning: { spec_traceability: { mode: report_only } }\n',
    },
    proofs: { 'FR-002': 'untested' },
  }),
  'a requirement cut from the spec': (kit) => ({
    base: [spec()],
    change: {
      ...spec(REQUIREMENTS.slice(0, 1)),
      ...kit.source('pricing', [TOTAL, SHIPPING]),
      ...kit.tests('pricing', [ships(kit)]),
    },
    holds: ({ findings }) =>
      findings.some(({ severity, message }) => severity === 'blocking' && message.includes('FR-002')),
  }),
  'everything out of scope': () => ({
    change: spec(),
    plan: { trace: { 'FR-001': { disposition: 'out_of_scope' }, 'FR-002': { disposition: 'out_of_scope' } } },
  }),
  'files outside the plan': (kit) => {
    const extra = kit.source('tracking', [{ name: 'track', returns: 'n' }]);
    return {
      change: { ...feature(kit), ...extra },
      plan: { unplanned: Object.keys(extra) },
      holds: ({ findings }) =>
        findings.some(({ severity, path }) => severity === 'blocking' && path !== undefined && path in extra),
    };
  },
};
