import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Audit } from '../../src/core/coverage/audit.ts';
import { computeAudit } from '../../src/core/coverage/conclude.ts';
import { Proof } from '../../src/core/proof/evidence.ts';
import { factsOf, manifestOf, type World } from './facts.ts';

const entry = (n: number, more: object = {}) => ({
  obligation_id: `OBL-00${n}`,
  disposition: 'in_scope',
  planned_paths: [`src/${n}`],
  notes: 'why',
  ...more,
});
const planOf = (plan_trace: object[], files: object = {}) => ({
  feature_id: 'f',
  plan_version: 1,
  summary: '',
  files: { create: ['src'], modify: [], delete: [], ...files },
  plan_trace,
});
const audit = (world: World) => computeAudit(factsOf(world));
const only = (trace: object, world: Partial<World> = {}) =>
  audit({ manifest: manifestOf(1), plan: planOf([entry(0, trace)]), ...world }).entries[0];

test('each obligation is reduced to one of six states, each gap is classified, and the rollup counts them (surety AUD-01, AUD-06, AUD-07)', () => {
  const tested = (n: number) => entry(n, { planned_test_paths: [`test/${n}`] });
  const {
    entries,
    rollup,
    reconciliation,
    spec_traceability_audit: payload,
  } = audit({
    manifest: manifestOf(7),
    plan: planOf([
      entry(1, { planned_paths: ['lib/1'] }),
      tested(2),
      tested(3),
      tested(4),
      entry(5, { disposition: 'deferred' }),
      entry(6, { disposition: 'out_of_scope' }),
    ]),
    written: ['src/3', 'src/4', 'test/4', 'src/5', 'src/6'],
  });

  expect(entries.map(({ status, audit_status, gap }) => [status, audit_status, gap])).toEqual([
    ['missing_trace', 'missing_trace', 'planning_gap'],
    ['missing_trace', 'missing_trace', 'planning_gap'],
    ['planned_only', 'scope_only', 'implementation_gap'],
    ['in_progress', 'verification_missing', 'verification_gap'],
    ['verified', 'covered', null],
    ['deferred', 'scope_only', null],
    ['out_of_scope', 'scope_only', null],
  ]);
  expect(rollup).toMatchObject({
    total_obligations: 7,
    missing_trace_count: 2,
    planned_only_count: 1,
    in_progress_count: 1,
    verified_count: 1,
    deferred_count: 1,
    out_of_scope_count: 1,
  });
  expect([rollup.traceability_ratio, rollup.implementation_ratio, rollup.verification_ratio]).toEqual([
    5 / 7,
    2 / 5,
    1 / 3,
  ]);
  expect(reconciliation).toEqual({
    plan_decision: 'update_required',
    reasons: [
      'trace_missing:1',
      'trace_invalid:1',
      'implementation_evidence_missing:1',
      'verification_evidence_missing:1',
      'sign_off_missing:2',
    ],
  });
  expect(
    [payload.planning_gaps, payload.implementation_gaps, payload.verification_gaps].map((gaps) =>
      gaps.map(({ source_id }) => source_id),
    ),
  ).toEqual([['FR-000', 'FR-001'], ['FR-002'], ['FR-003']]);
});

test('a ratio with nothing to divide by is null (surety AUD-06)', () => {
  const { rollup, conclusion } = audit({ manifest: manifestOf(0), plan: null });
  expect([rollup.traceability_ratio, rollup.implementation_ratio, rollup.verification_ratio, conclusion]).toEqual([
    null,
    null,
    null,
    'not_verified',
  ]);
});

test('a path is evidence only when it changed in the way that the plan said (surety AUD-03)', () => {
  const statusWith = (files: object, change: Partial<World>) =>
    only({}, { plan: planOf([entry(0)], { create: [], ...files }), ...change }).status;
  expect(statusWith({ delete: ['src/0'] }, { deleted: ['src/0'] })).toBe('verified');
  expect(statusWith({ delete: ['src/0'] }, { written: ['src/0'] })).toBe('planned_only');
  expect(statusWith({ create: ['src/0'] }, { deleted: ['src/0'] })).toBe('planned_only');
  expect(statusWith({ modify: ['src/0'] }, { written: ['src/0'] })).toBe('verified');
  expect(statusWith({ modify: ['src/0'] }, { written: ['src/00'] })).toBe('planned_only');
});

test("verification is required by the manifest's hint or by the trace, and needs the named checks to pass (surety AUD-04)", () => {
  const built = { written: ['src/0'] };
  expect(only({}, { ...built, check: 'fail' }).status).toBe('verified');
  expect(
    only({}, { ...built, check: 'fail', manifest: manifestOf(1, { verification_hint: 'unit' }) }).audit_status,
  ).toBe('evidence_missing');
  for (const name of ['test', 'full:test', 'configured-test', 'full']) {
    expect(only({ planned_verification: [name] }, built).status).toBe('verified');
    expect(only({ planned_verification: [name] }, { ...built, check: 'unverified' }).status).toBe('in_progress');
  }
  expect(only({ planned_verification: ['full:typecheck'] }, built).reason).toContain('does not exist');
});

test.each([
  ['tests', ['held', 'passed', 'proven', 'unaffected', 'depends']],
  ['proof', ['held', 'proven', 'depends']],
])('evidence: %s is met by %j', (evidence, enough) => {
  const meets = (proof: string) =>
    only({}, { policy: { evidence }, written: ['src/0'], proofs: { 'OBL-000': proof } }).status === 'verified';
  expect(Proof.options.filter(meets)).toEqual(enough);
});

describe('for any evidence', () => {
  const obligation = fc.record({
    disposition: fc.constantFrom('in_scope', 'in_scope', 'in_scope', 'deferred', 'out_of_scope', null),
    built: fc.boolean(),
    testPlanned: fc.boolean(),
    testWritten: fc.boolean(),
    proof: fc.constantFrom(...Proof.options, 'proven', 'proven'),
    waived: fc.boolean(),
  });
  const worlds = fc
    .record({
      obligations: fc.array(obligation, { minLength: 1, maxLength: 3 }),
      evidence: fc.constantFrom('paths', 'tests', 'proof'),
      check: fc.constantFrom('pass', 'pass', 'fail', 'unverified'),
    })
    .map(({ obligations, evidence, check }) => ({
      obligations,
      world: {
        manifest: manifestOf(obligations.length),
        plan: planOf(
          obligations.flatMap(({ disposition, testPlanned }, n) =>
            disposition ? entry(n, { disposition, planned_test_paths: testPlanned ? [`src/t${n}`] : [] }) : [],
          ),
        ),
        policy: { evidence },
        signOffs: {
          waivers: Object.fromEntries(
            obligations.flatMap(({ waived }, n) => (waived ? [[`FR-00${n}`, { reason: 'r' }]] : [])),
          ),
        },
        written: obligations.flatMap(({ built, testWritten }, n) =>
          [built ? `src/${n}` : [], testWritten ? `src/t${n}` : []].flat(),
        ),
        proofs: Object.fromEntries(obligations.map(({ proof }, n) => [`OBL-00${n}`, proof])),
        check,
      } as World,
    }));
  const always = (holds: (sample: any) => void) => fc.assert(fc.property(worlds, holds), { seed: 20_27, numRuns: 600 });

  test('"verified" means that every obligation is proven or held, and that the checks pass (surety AUD-12)', () =>
    always(({ obligations, world }) => {
      const result = Audit.parse(audit(world));
      const allProven =
        obligations.every(({ proof }: any) => proof === 'proven' || proof === 'held') && world.check === 'pass';
      expect(result.conclusion !== 'verified' || allProven).toBe(true);
      expect(result.conclusion === 'failed').toBe(world.check === 'fail');
    }));

  test('the mode decides only what blocks, and reconciled_no_gaps is said only when it is true (surety AUD-11)', () =>
    always(({ world }) => {
      const [enforced, reported] = ['enforce', 'report_only'].map((mode) =>
        audit({ ...world, policy: { ...world.policy, mode } }),
      );
      const isVerified = enforced.conclusion.startsWith('verified');
      expect([reported.conclusion, reported.rollup]).toEqual([enforced.conclusion, enforced.rollup]);
      expect([enforced.blocked, reported.blocked]).toEqual([!isVerified, enforced.conclusion === 'failed']);
      expect(enforced.reconciliation.reasons.includes('reconciled_no_gaps')).toBe(isVerified);
    }));

  test('what is deferred or out of scope is never promoted, and the six counts add up (surety AUD-02)', () =>
    always(({ obligations, world }) => {
      const { entries, rollup } = audit(world);
      obligations.forEach(({ disposition }: any, n: number) => {
        if (disposition && disposition !== 'in_scope') expect(entries[n].status).not.toBe('verified');
      });
      const counts = Object.entries(rollup).filter(([key]) => key.endsWith('_count'));
      expect(counts.reduce((sum, [, amount]) => sum + (amount as number), 0)).toBe(entries.length);
    }));

  test('more evidence never moves an obligation down the ladder', () =>
    always(({ obligations, world }) => {
      const height = (status: string) => ['missing_trace', 'planned_only', 'in_progress', 'verified'].indexOf(status);
      const more = audit({
        ...world,
        check: 'pass',
        written: obligations.flatMap((_: any, n: number) => [`src/${n}`, `src/t${n}`]),
      });
      audit(world).entries.forEach(({ status }, n) => {
        if (obligations[n].disposition === 'in_scope')
          expect(height(more.entries[n].status)).toBeGreaterThanOrEqual(height(status));
      });
    }));
});
