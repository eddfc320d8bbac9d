import { describe, expect, test } from 'vitest';
import { resolveDecision, settleObligation } from '../../src/core/execution/decisions.ts';
import { parseExecutionPlan } from '../../src/core/execution/parse.ts';
import type { ExecutionPlan } from '../../src/core/execution/schema.ts';
import {
  recordCiPassed,
  requireSecurity,
  rereviewDecision,
  settleRemaining,
} from '../../src/core/execution/signals.ts';
import {
  checkExecutable,
  completeStage,
  moveHead,
  selectStage,
  stageOf,
  startStage,
} from '../../src/core/execution/stages.ts';
import { unmetRequirements } from '../../src/core/execution/unmet.ts';
import {
  build,
  complete,
  control,
  decision,
  document,
  HEAD,
  NEXT_HEAD,
  record,
  refusal,
  reviewed,
  verified,
} from './support.ts';

const unmetAtEnd = (plan: ExecutionPlan) => unmetRequirements(settleRemaining(plan)).map(({ id }) => id);
const reverified = (plan: ExecutionPlan) =>
  completeStage(record(moveHead(plan, NEXT_HEAD), 'configured-test', 'pass'), 'verify', 'verified');

describe('executing a stage', () => {
  test.each([
    ['security', /pending decision/],
    ['qa', /not selected/],
    ['implement', /depends on "plan", which has not completed/],
    ['deploy', /Unknown stage/],
  ])('X1 %s is refused at the start (surety EXE-13)', (id: any, message) => {
    expect(refusal(() => checkExecutable(build(), id)).message).toMatch(message);
  });

  test('a plan that leaves out what its profile requires can be read but not executed', () => {
    const plan = parseExecutionPlan(document({ execution_profile: 'standard', objective: 'verified_change' }));
    expect(refusal(() => checkExecutable(plan, 'implement')).message).toMatch(
      /leaves out "verify".*\n.*leaves out "review"/,
    );
  });

  test('each step is a new revision, and records the executor really used (surety EXE-14)', () => {
    const plan = build();
    const done = completeStage(startStage(startStage(plan, 'plan'), 'plan', 'codex'), 'plan', 'PLANNED');
    expect(done.revision).toBe(4);
    expect(stageOf(done, 'plan')).toMatchObject({ state: 'completed', executor: 'codex', conclusion: 'PLANNED' });
    expect(plan).toEqual(build());
  });

  test('a stage completes only with one of its own statuses', () => {
    expect(refusal(() => completeStage(build(), 'plan', 'APPROVED')).message).toMatch(/completes with PLANNED/);
  });

  test('a completed stage runs again only once it is selected again', () => {
    expect(refusal(() => startStage(verified(), 'plan')).message).toMatch(/has completed/);
    const again = startStage(selectStage(verified(), 'plan', 'a gap'), 'plan');
    expect(stageOf(again, 'plan')).toMatchObject({ state: 'running', conclusion: null, reason: 'a gap' });
  });

  test('qa is selected by a gap, unless it is disabled', () => {
    expect(stageOf(selectStage(verified(), 'qa', 'a gap'), 'qa').state).toBe('planned');
    const error = refusal(() => selectStage(build({ stages: ['qa=disabled'] }), 'qa', 'a gap'));
    expect(error).toMatchObject({ code: 'STAGE_DISABLED', exitStatus: 1 });
  });

  test('no review starts on a commit that has not been verified', () => {
    expect(refusal(() => startStage(moveHead(verified(), NEXT_HEAD), 'review')).message).toMatch(/"verify"/);
  });
});

describe('decisions', () => {
  test.each([
    ['security', true, { selected: true, obligation: 'required' }],
    ['resolve', true, { selected: true, obligation: 'optional' }],
    ['rereview', false, { selected: false, obligation: 'optional' }],
  ])('on %s, when it applies: %s (surety EXE-14)', (id: any, applies, expected) => {
    const plan = resolveDecision(build(), id, applies, 'a signal');
    expect(stageOf(plan, id)).toMatchObject({ ...expected, resolution: 'resolved', reason: 'a signal' });
    expect(refusal(() => resolveDecision(plan, id, applies, 'X2')).message).toMatch(/No decision/);
  });

  test.each([
    [true, true, 'required'],
    [true, false, 'optional'],
    [false, true, 'not_required'],
  ])('on a control that applies (%s) and is bound (%s) make it %s', (applies, required, requirement) => {
    const fields = { controls: [control('ci', { resolution: 'pending' })], decisions: [decision('ci', { required })] };
    const plan = resolveDecision(parseExecutionPlan(document(fields)), 'ci', applies, 'a signal');
    expect(plan.controls).toMatchObject([{ requirement, resolution: 'resolved' }]);
  });

  test('a conditional obligation that applies is never withdrawn (surety EXE-14)', () => {
    const plan = settleObligation(build(), 'security_policy', true, 'a signal');
    expect(refusal(() => settleObligation(plan, 'security_policy', false, 'no')).message).toMatch(
      /cannot be withdrawn/,
    );
    expect(refusal(() => resolveDecision(plan, 'security', false, 'no')).message).toMatch(/which is omitted/);
    expect(stageOf(settleRemaining(plan), 'security').obligation).toBe('required');
  });
});

describe('what a cycle still owes', () => {
  test('nothing after a clean review, once the decisions are settled', () => {
    expect(unmetRequirements(reviewed()).map(({ kind }) => kind)).toEqual(['decision', 'decision', 'decision']);
    expect(unmetAtEnd(reviewed())).toEqual([]);
  });

  test('verification, security and a rereview after a new commit', () => {
    const audited = completeStage(requireSecurity(reviewed(), 'asked'), 'security', 'AUDITED');
    expect(requireSecurity(moveHead(audited, HEAD), 'asked again')).toBe(audited);
    expect(unmetAtEnd(moveHead(audited, NEXT_HEAD))).toEqual(['verify', 'security', 'rereview', 'configured-test']);
    const again = complete(selectStage(reverified(audited), 'rereview', 'changed'), {
      rereview: 'APPROVED',
      security: 'AUDITED',
    });
    expect(unmetAtEnd(again)).toEqual([]);
  });

  test('a rereview, even when it is disabled or was ruled out earlier', () => {
    expect(unmetAtEnd(reverified(reviewed(build({ stages: ['rereview=disabled'] }))))).toEqual(['rereview']);
    expect(unmetAtEnd(reverified(settleRemaining(reviewed())))).toEqual(['rereview']);
  });

  test('no rereview of findings that nobody fixed (surety EXE-15)', () => {
    expect(rereviewDecision(reviewed())).toEqual({ applies: false, reason: 'the review is current' });
  });

  test('security that a later diff calls for, which no policy can disable', () => {
    expect(unmetAtEnd(requireSecurity(settleRemaining(reviewed()), 'a sensitive path'))).toEqual(['security']);
    expect(refusal(() => requireSecurity(build({ stages: ['security=disabled'] }), 'a path')).code).toBe(
      'STAGE_DISABLED',
    );
  });

  test('CI on this very commit, to be ready to merge (surety VER-06)', () => {
    const plan = reviewed(build({ objective: 'merge_ready' }, { code_host: 'github' }));
    expect(unmetAtEnd(plan)).toEqual(['ci']);
    expect(unmetAtEnd(recordCiPassed(plan))).toEqual([]);
    expect(unmetAtEnd(reverified(recordCiPassed(plan)))).toContain('ci');
  });

  test('a reproduction, for a hotfix', () => {
    const plan = reviewed(build({ profile: 'hotfix' }));
    const owed = [plan, record(plan, 'hotfix-reproduction', 'fail'), record(plan, 'hotfix-reproduction', 'pass')].map(
      (each) => unmetAtEnd(each),
    );
    expect(owed).toEqual([['hotfix-reproduction'], ['hotfix-reproduction'], []]);
  });
});
