import { describe, expect, test } from 'vitest';
import { bindCommand } from '../../src/core/execution/commands.ts';
import { stageOf } from '../../src/core/execution/stages.ts';
import { build, refusal, selectedOf } from './support.ts';

const STANDARD = ['plan', 'implement', 'verify', 'review'];

describe('profiles and objectives', () => {
  test.each([
    ['prototype', 'local_change', ['plan', 'implement', 'verify'], []],
    ['standard', 'verified_change', STANDARD, ['security', 'resolve', 'rereview']],
    ['hotfix', 'verified_change', STANDARD, ['security', 'resolve', 'rereview']],
    ['custom', 'verified_change', STANDARD, ['security', 'resolve', 'rereview']],
    ['full', 'verified_change', ['issue_review', ...STANDARD, 'security'], ['resolve', 'rereview']],
  ])('%s aims at %s', (profile, objective, selected, pending) => {
    const plan = build({ profile });
    expect(plan.objective).toBe(objective);
    expect(selectedOf(plan)).toEqual(selected);
    expect(plan.decisions.map(({ subject }) => subject)).toEqual(pending);
  });

  test('the spec is reviewed only when its manifest is not verified', () => {
    const plan = build({}, {}, { manifestVerified: false });
    expect(stageOf(plan, 'issue_review')).toMatchObject({ selected: true, obligation: 'optional' });
    expect(stageOf(plan, 'plan').depends_on).toEqual(['issue_review']);
    expect(stageOf(build(), 'issue_review')).toMatchObject({ selected: false, reason: 'the manifest is verified' });
  });

  test('verify is embedded in the code work and security in the review, whose executor it takes (surety EXE-16)', () => {
    expect(stageOf(build(), 'verify')).toMatchObject({ embedded_in: 'implement', executor: null });
    expect(stageOf(build(), 'security')).toMatchObject({ embedded_in: 'review', executor: 'codex' });
  });

  test.each([
    ['local_change', 'github', 'not_required', 'not_required'],
    ['verified_change', undefined, 'not_required', 'not_required'],
    ['verified_change', 'github', 'optional', 'not_required'],
    ['merge_ready', 'github', 'required', 'required'],
  ])('%s with code host %s has ci %s and merge %s', (objective, code_host, ci, merge) => {
    expect(build({ objective }, { code_host, execution: { ci: 'parallel' } }).controls).toMatchObject([
      { control_id: 'ci', requirement: ci, timing: 'parallel', timing_source: 'surety.yaml' },
      { control_id: 'merge', requirement: merge, automatic: false },
    ]);
  });

  test.each([
    ['implement', ['implement', 'verify', 'review']],
    ['verify', ['verify', 'review']],
    ['review', ['verify', 'review']],
    ['resolve', ['verify', 'resolve', 'rereview']],
    ['rereview', ['verify', 'rereview']],
  ])('a run from %s still verifies and reviews', (from, selected) => {
    const plan = build({ from });
    expect(selectedOf(plan)).toEqual(selected);
    expect(stageOf(plan, 'plan').resolution).toBe('not_applicable');
    expect(stageOf(plan, 'security').resolution).toBe('pending');
  });
});

describe('layers', () => {
  test('a later layer wins, and the plan keeps what it overrode (surety EXE-11)', () => {
    const yaml = { execution: { profile: 'full', stages: { review: 'auto' } } };
    const plan = build({ profile: 'custom', stages: ['review=enabled'] }, yaml);
    expect(plan.effective_configuration).toMatchObject({
      execution_profile: { value: 'custom', source: '--profile', layer: 'invocation' },
      stages: {
        review: {
          policy: 'required',
          source: 'objective verified_change',
          layer: 'obligation',
          overridden: [
            { value: 'auto', layer: 'default' },
            { value: 'required', layer: 'profile' },
            { value: 'auto', layer: 'repository', source: 'surety.yaml' },
            { value: 'enabled', layer: 'invocation', source: '--stage review' },
          ],
        },
      },
    });
  });

  test('a change declared sensitive needs the security audit from the start', () => {
    const plan = build({ securitySensitive: true });
    expect(stageOf(plan, 'security')).toMatchObject({ obligation: 'required', policy_source: '--security-sensitive' });
    expect(plan.obligations[0]).toMatchObject({ subject: 'security', state: 'applies' });
  });

  test('custom may lower what the objective does not need', () => {
    const stages = ['plan=disabled', 'verify=disabled', 'verify=disabled'];
    expect(selectedOf(build({ profile: 'custom', objective: 'local_change', stages }))).toEqual(['implement']);
  });
});

describe('conflicts', () => {
  test.each([
    [{ stages: ['review=auto'] }, {}, /profile standard requires it/],
    [{ profile: 'custom', objective: 'local_change', stages: ['implement=disabled'] }, {}, /implement is disabled/],
    [{ profile: 'custom', stages: ['verify=disabled'] }, {}, /objective verified_change needs it/],
    [{ profile: 'prototype', objective: 'verified_change' }, {}, /review is disabled \(profile prototype\)/],
    [{ securitySensitive: true }, { execution: { stages: { security: 'disabled' } } }, /--security-sensitive needs it/],
    [{ from: 'rereview', stages: ['rereview=disabled'] }, {}, /--from rereview needs it/],
    [{ from: 'resolve', stages: ['rereview=disabled'] }, {}, /no other review/],
    [{ profile: 'prototype', stages: ['security=enabled'] }, {}, /local_change has no review/],
    [{ objective: 'local_change', from: 'review' }, {}, /local_change has no review/],
    [{ objective: 'local_change', securitySensitive: true }, {}, /local_change has no review/],
    [{ objective: 'local_change' }, { execution: { objective: 'verified_change' } }, /on the command line/],
    [{ stages: ['qa=auto', 'qa=disabled'] }, {}, /both auto and disabled/],
    [{ stages: ['merge=enabled'] }, {}, /merge is a control/],
    [{}, { execution: { stages: { merge: 'auto' } } }, /surety\.yaml execution\.stages: merge is a control/],
    [{ stages: ['security'] }, {}, /not NAME=POLICY/],
    [{ stages: ['security=on'] }, {}, /"on" is not one of/],
    [{ objective: 'merge_ready' }, {}, /no code_host/],
    [{ profile: 'hotfix' }, { checks: {} }, /no check .* runs tests/],
  ])('%j with %j is refused', (invocation, yaml, message) => {
    const { findings } = refusal(() => build(invocation, yaml)).body;
    expect(findings).toMatchObject([{ code: 'EXECUTION_CONFLICT', message: expect.stringMatching(message) }]);
  });

  test('all are listed at once, as bad input', () => {
    const error = refusal(() =>
      build({ profile: 'fast', objective: '', from: 'qa', stages: ['ci=auto', 'verify=auto'] }),
    );
    expect(error.body.findings).toHaveLength(5);
    expect(error.exitStatus).toBe(2);
  });
});

describe('verification', () => {
  const checks = {
    test: { run: 'npm test' },
    lint: { run: 'npm run lint', level: 'static' },
    slow: { run: 'x', required: false },
  };

  test('the required tests stand for every obligation (surety VER-01)', () => {
    expect(build({}, { checks }).verification).toMatchObject({
      criteria: { status: 'evaluable', items: ['OBL-aaaa', 'OBL-bbbb'] },
      checks: [
        { id: 'configured-test', command: bindCommand('npm test'), required: true, criteria: ['AC-1', 'AC-2'] },
        { id: 'configured-lint', required: true, criteria: [] },
        { id: 'configured-slow', required: false, criteria: [] },
      ],
    });
  });

  test('a dry run shows the commands', () => {
    expect(build({}, {}, { provenance: 'dry_run' }).verification?.checks[0]?.command).toBe('npm test');
  });
});
