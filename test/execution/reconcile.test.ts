import { expect, test } from 'vitest';
import { activeChecks, checkNameOf, proposedCheckId } from '../../src/core/execution/checks.ts';
import { projectExecutionPlan } from '../../src/core/execution/projection.ts';
import { reconcileExecutionPlan } from '../../src/core/execution/reconcile.ts';
import { restoreExecutionPlan } from '../../src/core/execution/restore.ts';
import type { ExecutionPlan } from '../../src/core/execution/schema.ts';
import { requireSecurity, settleRemaining } from '../../src/core/execution/signals.ts';
import { completeStage, stageOf, startStage } from '../../src/core/execution/stages.ts';
import { unmetRequirements } from '../../src/core/execution/unmet.ts';
import { capConclusion, proposeChecks } from '../../src/core/execution/verification.ts';
import { sha256 } from '../../src/core/hash.ts';
import { build, record, refusal, reviewed, selectedOf, verified } from './support.ts';

/** Resumes from what history would hold. */
const resume = (plan: ExecutionPlan, rebuilt = build(), surroundings = {}) =>
  reconcileExecutionPlan(
    restoreExecutionPlan(projectExecutionPlan(plan), [], { partial: true }),
    rebuilt,
    surroundings,
  );
const owed = (plan: ExecutionPlan) => unmetRequirements(settleRemaining(plan)).map(({ id }) => id);
const testing = (run: string, fields = {}) => build({}, { checks: { test: { run, ...fields } } });

test('an unchanged cycle is recovered with its identity, progress and results (surety VER-11)', () => {
  const stored = settleRemaining(reviewed());
  const { plan, provenance } = resume(stored, build({}, {}, { planId: 'plan-2' }));
  expect(provenance).toBe('recovered');
  expect(plan).toMatchObject({ plan_id: 'plan-1', revision: stored.revision + 1 });
  expect(owed(plan)).toEqual([]);
});

test('an interrupted stage is planned again, and security stays required', () => {
  const { plan } = resume(startStage(requireSecurity(verified(), 'asked'), 'review'));
  expect(stageOf(plan, 'review').state).toBe('planned');
  expect(owed(plan)).toEqual(['review', 'security']);
});

test('lost history replans as partial (surety VER-13)', () => {
  const { plan, provenance } = reconcileExecutionPlan(null, build());
  expect([provenance, plan.plan_provenance, capConclusion(plan, 'verified')]).toEqual([
    'partial',
    'partial',
    'not_verified',
  ]);
});

test.each([
  ['the settings', build({ stages: ['qa=disabled'] }), {}],
  ['the spec', build({}, {}, { criteria: { specSha256: '2'.repeat(64), obligationIds: ['OBL-aaaa'] } }), {}],
  ['a receipt', build(), { receipts: [{ plan_id: 'plan-1', revision: 99 }] }],
])('when %s and history disagree, no earlier check counts as passed (surety VER-11)', (_, rebuilt, surroundings) => {
  const { plan, provenance, reasons } = resume(reviewed(), rebuilt, surroundings);
  expect([provenance, reasons.length]).toEqual(['partial', 1]);
  expect(owed(plan)).toEqual(['verify', 'configured-test']);
  expect(plan.verification?.results.map(({ result }) => result)).toEqual(['pass', 'unverified']);
});

test('a reworded obligation is a new criterion, and the retired one does not hold the cycle back (surety VER-02)', () => {
  const criteria = { specSha256: '2'.repeat(64), obligationIds: ['OBL-cccc', 'OBL-bbbb'] };
  const { plan } = resume(reviewed(), build({}, {}, { criteria }));
  expect(plan.verification?.criteria.items).toEqual(['OBL-aaaa', 'OBL-bbbb', 'OBL-cccc']);
  expect(capConclusion(record(plan, 'configured-test', 'pass'), 'verified')).toBe('verified');
});

test.each([
  ['review', build(), build({ profile: 'prototype' })],
  ['review', build(), build({ objective: 'local_change' })],
  ['security', requireSecurity(build(), 'asked'), build({ stages: ['security=disabled'] })],
  ['resolve', build({ stages: ['resolve=required'] }), build({ stages: ['resolve=disabled'] })],
])('%s, once required, cannot be ruled out', (id, stored, rebuilt) => {
  expect(refusal(() => resume(stored, rebuilt)).message).toContain(`"${id}" was required`);
});

test('a person can accept the manifest, or start later', () => {
  expect(selectedOf(resume(build({}, {}, { manifestVerified: false })).plan)).not.toContain('issue_review');
  expect(selectedOf(resume(build(), build({ from: 'review' })).plan)).toEqual(['verify', 'review']);
});

test('a corrected command succeeds the old one, which stays in the plan', () => {
  const failing = record(reviewed(), 'configured-test', 'fail');
  const { plan } = resume(failing, testing('npm run test:unit', { required: false }));
  const successor = `configured-test-${sha256('npm run test:unit').slice(0, 16)}`;
  expect(plan.verification?.checks).toMatchObject([{ id: 'configured-test' }, { id: successor, required: true }]);
  expect(activeChecks(plan).map((check) => [check.id, checkNameOf(check)])).toEqual([[successor, 'test']]);

  const passed = completeStage(record(plan, successor, 'pass'), 'verify', 'verified');
  expect([owed(passed), capConclusion(passed, 'verified')]).toEqual([[], 'verified']);
  expect(resume(passed, testing('npm run test:unit')).provenance).toBe('recovered');
  expect(activeChecks(resume(passed, testing('npm test')).plan)).toMatchObject([{ id: 'configured-test' }]);
});

test('a renamed check is succeeded, and a removed one stays owed', () => {
  expect(owed(resume(reviewed(), build({}, { checks: { unit: { run: 'npm test' } } })).plan)).toEqual([
    'verify',
    'configured-unit',
  ]);
  expect(owed(resume(reviewed(), build({}, { checks: {} })).plan)).toEqual(['verify', 'configured-test']);
});

test("an agent's check is recovered only while its command is authorised, and is never dropped (surety VER-12)", () => {
  const id = proposedCheckId('npm run e2e');
  const stored = record(proposeChecks(reviewed(), [{ command: 'npm run e2e' }]), id, 'pass');
  expect(resume(stored, build(), { authorizedCommands: ['npm run e2e'] }).provenance).toBe('recovered');
  expect(owed(resume(stored).plan)).toEqual(['verify', 'configured-test', id]);
  expect(owed(resume(stored, testing('npm run e2e')).plan)).toContain(id);
});

test('a check that was renamed and then corrected does not come back', () => {
  const renamed = resume(reviewed(), build({}, { checks: { unit: { run: 'npm test' } } })).plan;
  const { plan } = resume(renamed, build({}, { checks: { unit: { run: 'npm run unit' } } }));
  expect(activeChecks(plan).map(checkNameOf)).toEqual(['unit']);
});

test("a spec's own OBL- ids keep their criteria", () => {
  const plan = build({}, {}, { criteria: { specSha256: '', obligationIds: ['OBL-2.1', 'obl-login'] } });
  expect(resume(plan, plan).provenance).toBe('recovered');
});
