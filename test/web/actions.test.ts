import { expect, test } from 'vitest';
import { identify } from '../../src/process/identity.ts';
import { createScenario, SPEC, until } from '../support/scenario.ts';
import { SIGN_OFFS } from '../support/work.ts';
import { serveForTest } from './serve-for-test.ts';

test('a feature goes from a question to merged through the API alone', async () => {
  const project = createScenario({
    agent: ({ stage, turn, plan }) => {
      if (stage === 'plan')
        return { plan: plan({ entries: { 'FR-002': { disposition: 'deferred', notes: 'later' } } }) };
      return stage === 'implement' && turn === 1 ? { questions: ['Which currency?'] } : undefined;
    },
  });
  await project.feature('run', SPEC);
  const ui = await serveForTest(project);
  const reaches = (state: string) =>
    until(async () => {
      const { summary } = (await ui.get('/pricing')).run;
      return (summary.stop_reason ?? summary.outcome) === state;
    });
  expect((await ui.get('/pricing')).run.questions).toEqual(['Which currency?']);

  expect((await ui.call('/pricing', { action: 'answer', answer: 'Euros' })).ok).toBe(true);
  await reaches('sign_off_wanted');
  expect(project.calls().findLast(({ stage }) => stage === 'implement').prompt).toContain('Euros');

  expect((await ui.call('/pricing', { action: 'confirm' })).data.signed).toEqual(['FR-002 is deferred: later']);
  await ui.call('/pricing', { action: 'resume' });
  await reaches('ready');

  project.commit({}, 'Sign off');
  const merged = await ui.call('/pricing', { action: 'merge', strategy: 'squash' });
  expect(merged).toMatchObject({ status: 200, data: { features: [{ outcome: 'merged' }] } });
  expect(project.git('log', '-1', '--format=%s', 'main')).toBe('Build pricing');
});

test('a refusal is the one that the command gives', async () => {
  const project = createScenario();
  await project.feature('run', SPEC, '--approve-plan');
  const ui = await serveForTest(project);
  const cases: [object, string[], number][] = [
    [{ action: 'merge' }, ['merge', 'pricing'], 409],
    [{ action: 'answer', answer: 'yes' }, ['answer', 'pricing', 'yes'], 400],
    [{ action: 'waive', targets: ['FR-009'], reason: 'no' }, ['waive', 'pricing', 'FR-009', '--reason', 'no'], 404],
    [{ action: 'waive', targets: ['FR-001'], reason: ' ' }, ['waive', 'pricing', 'FR-001', '--reason', ' '], 400],
  ];
  for (const [action, args, status] of cases) {
    const { error } = await project.json(...args);
    expect(await ui.call('/pricing', action)).toMatchObject({ status, ok: false, error });
  }
  expect(project.has(SIGN_OFFS)).toBe(false);
});

test("stop ends another process's run, and ending the dashboard stops the run that it resumed", async () => {
  const project = createScenario({
    agent: ({ stage }) => (stage === 'implement' ? new Promise((end) => setTimeout(end, 170_000)) : undefined),
  });
  const ui = await serveForTest(project);
  const run = project.start('run', SPEC);
  await until(() => project.stages().length === 2);

  expect((await ui.call('/pricing', { action: 'stop' })).data.features[0].stop_reason).toBe('stopped');
  expect((await run.done).status).toBe(1);

  expect((await ui.call('/pricing', { action: 'resume' })).data).toEqual({ started: 'pricing' });
  await until(() => project.stages().length === 3);
  expect((await ui.end()).status).toBe(0);
  expect(await project.feature('status')).toMatchObject({ outcome: 'interrupted', stop_reason: 'stopped' });
  expect(identify(project.calls()[2].pid)).toBeNull();
});
