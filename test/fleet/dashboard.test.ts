import { expect, onTestFinished, test } from 'vitest';
import { createScenario, SPEC, until } from '../support/scenario.ts';
import { serveForTest } from '../web/serve-for-test.ts';
import { createFleet, startServer } from './cluster.ts';

test("a colleague's dashboard shows a fleet's feature, and answers its question while pages keep asking", async () => {
  const server = await startServer();
  const fleet = createFleet(server);
  onTestFinished(() => fleet.close().then(server.close));
  const project = fleet.enrol(
    createScenario({
      agent: ({ stage, turn }) =>
        stage === 'implement' && turn === 1 ? { questions: ['Which currency?'] } : undefined,
    }),
  );
  project.git('push', '--quiet', 'origin', 'main');
  await fleet.startWorker();
  await project.feature('run', SPEC, ...fleet.flags);

  const ui = await serveForTest(fleet.clone(), ...fleet.flags);
  expect((await ui.get('/pricing')).run.questions).toEqual(['Which currency?']);
  const answered = ui.call('/pricing', { action: 'answer', answer: 'Euros' });
  await until(async () => {
    const answers = await Promise.all(['', '/pricing', '/pricing'].map((path) => ui.call(path)));
    expect(answers.flatMap(({ error }) => error ?? [])).toEqual([]);
    return answers[0].data[0].outcome === 'ready';
  });

  expect((await answered).ok).toBe(true);
  const { run, obligations } = await ui.get('/pricing');
  expect(run.stages.at(-1)).toMatchObject({ stage: 'review', status: 'APPROVED', reason: expect.any(String) });
  expect((await ui.get(`/pricing/diffs/${obligations[0].obligation_id}`)).files).toHaveLength(2);
});
