import { expect, test } from 'vitest';
import { proposedCheckId } from '../../src/core/execution/checks.ts';
import { Conclusion } from '../../src/core/execution/conclusion.ts';
import { parseExecutionPlan } from '../../src/core/execution/parse.ts';
import { moveHead } from '../../src/core/execution/stages.ts';
import {
  capConclusion,
  currentResult,
  extendVerification,
  proposeChecks,
  recordResult,
} from '../../src/core/execution/verification.ts';
import { build, check, criteria, document, HEAD, NEXT_HEAD, record, refusal, verified } from './support.ts';

const withChecks = (checks: object[], items = ['Login works']) =>
  parseExecutionPlan(document({ head_sha: HEAD, verification: { criteria: { ...criteria, items }, checks } }));

test.each([
  ['V1', { command: 'true' }, /its command/],
  ['V1', { executor: 'claude' }, /its executor/],
  ['V1', { profile: 'other' }, /its profile/],
  ['V1', { context: 'ci' }, /its context/],
  ['V2', { level: 'static' }, /its level/],
  ['V2', { provenance: 'project' }, /its provenance/],
  ['V2', { reason: 'other' }, /its reason/],
  ['V3', { required: false }, /may not become optional/],
  ['V3', { criteria: [] }, /may not drop AC-1/],
  ['V5', { criteria: ['AC-1', 'AC-9'] }, /unknown criterion/],
])('%s refuses to extend a check with %j (surety VER-03)', (_, change, message) => {
  expect(refusal(() => extendVerification(withChecks([check()]), [check(change)])).message).toMatch(message);
});

test('extending promotes in place, appends, and keeps what it does not mention (surety VER-03)', () => {
  const plan = record(withChecks([check({ id: 'lint', required: false, criteria: [] }), check()]), 'unit', 'pass');
  const extended = extendVerification(plan, [check({ id: 'e2e' }), check({ id: 'lint' })]);
  expect(extended).toMatchObject({
    revision: plan.revision + 1,
    verification: {
      checks: [{ id: 'lint', required: true }, { id: 'unit' }, { id: 'e2e' }],
      results: [{ id: 'unit' }],
    },
  });
  expect(refusal(() => extendVerification(parseExecutionPlan(document()), [])).message).toMatch(/no verification/);
});

test("an agent's check caps the conclusion until it passes, and cannot be taken back", () => {
  const proposed = proposeChecks(verified(), [{ command: 'npm run e2e' }, { command: 'npm test' }]);
  expect(proposed.verification?.checks).toHaveLength(2);
  expect(proposeChecks(proposed, [{ command: 'npm run e2e', required: false }])).toBe(proposed);
  expect(capConclusion(proposed, 'verified')).toBe('not_verified');
  expect(capConclusion(record(proposed, proposedCheckId('npm run e2e'), 'pass'), 'verified')).toBe('verified');
});

test('the newest result on the same commit is current (surety VER-04)', () => {
  const plan = record(record(withChecks([check()]), 'unit', 'pass'), 'unit', 'fail');
  expect(currentResult(plan, 'unit')).toBe('fail');
  expect(currentResult(moveHead(plan, NEXT_HEAD), 'unit')).toBe('unverified');
  expect(currentResult(moveHead(plan, NEXT_HEAD), 'unit', HEAD)).toBe('fail');
});

test('a result is checked before it is recorded (surety VER-04)', () => {
  const claim = { id: 'configured-test', head_sha: HEAD, result: 'pass' } as const;
  expect(refusal(() => recordResult(build(), claim)).message).toMatch(/has no evidence/);
});

test('cap never raises a conclusion, and V22 refuses an unknown one (surety VER-05)', () => {
  expect(Conclusion.options.map((reported) => capConclusion(verified(), reported))).toEqual(Conclusion.options);
  expect(refusal(() => capConclusion(verified(), 'great' as any)).message).toMatch(/conclusion/);
});

test.each([
  ['a required failure', 'failed', record(withChecks([check(), check({ id: 'unrun' })]), 'unit', 'fail')],
  ['a pass on another commit', 'not_verified', moveHead(verified(), NEXT_HEAD)],
  ['an unlinked criterion', 'not_verified', record(withChecks([check()], ['a', 'b']), 'unit', 'pass')],
  ['no criteria', 'not_verified', verified(build({}, {}, { criteria: { specSha256: '', obligationIds: [] } }))],
  ['no verification', 'not_verified', parseExecutionPlan(document())],
  [
    'an optional failure',
    'verified',
    record(proposeChecks(verified(), [{ command: 'x', required: false }]), proposedCheckId('x'), 'fail'),
  ],
])('%s caps at %s (surety VER-05)', (_, ceiling, plan) => {
  expect(capConclusion(plan, 'verified')).toBe(ceiling);
});
