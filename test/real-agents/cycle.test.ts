import { expect, test } from 'vitest';
import play from '../agents/every-stage.cjs';
import { createScenario, NODE_TEST, SPEC } from '../support/scenario.ts';
import { connectRealAgents, REAL_AGENTS } from './harness.ts';
import type { ModelCall, Reply } from './model-server.ts';

const scenarioWith = (agent: unknown) =>
  createScenario({
    config: { agent, execution: { stages: { issue_review: 'required' } } },
    policy: { evidence: 'proof' },
  });

/** A builder writes its files and runs the check before it answers. */
function everyStage({ prompt, step }: ModelCall): Reply {
  const { files, result } = play(prompt);
  const writes = Object.entries<string>(files).map(([write, text]) => ({ write, text }));
  const reads = Object.keys(files).map((file) => ({ run: `cat ${file}` }));
  const work = writes.length > 0 ? [...reads, ...writes, { run: `${NODE_TEST.run} && echo checked` }] : [];
  return work[step] ?? { result };
}

test.each(REAL_AGENTS)('%s takes a spec through every stage to ready', async (agent) => {
  const scenario = scenarioWith(agent);
  const model = await connectRealAgents(scenario, everyStage);
  const summary = await scenario.feature('run', SPEC);

  expect(summary).toMatchObject({ status: 0, outcome: 'ready', conclusion: 'verified' });
  expect(model.calls.filter(({ step }) => step === 0).map(({ prompt }) => play(prompt).stage)).toEqual(play.STAGES);
  expect(model.calls.filter(({ outputs }) => /^checked$/m.test(outputs.at(-1) ?? ''))).toHaveLength(3);
  expect(summary.usage).toMatchObject({
    input_tokens: model.calls.length * 1000,
    output_tokens: model.calls.length * 100,
  });
  expect(scenario.git('show', 'surety/pricing:src/pricing.js')).toContain('// Prices.');
  expect(scenario.git('status', '--porcelain')).toBe('');
});

test('Codex takes over while Claude Code is rate limited', async () => {
  const scenario = scenarioWith({ executor: 'claude', fallback: 'codex' });
  const limit = { status: 429, error: { type: 'rate_limit_error' }, headers: { 'retry-after': '3600' } };
  await connectRealAgents(scenario, (call) => (call.body.messages ? limit : everyStage(call)));
  expect(await scenario.feature('run', SPEC)).toMatchObject({ status: 0, outcome: 'ready' });
});

test.each(REAL_AGENTS)('a run stops when the login of %s is refused, and says what to do', async (agent) => {
  const scenario = scenarioWith(agent);
  await connectRealAgents(scenario, [{ status: 401, error: { type: 'authentication_error', message: 'bad key' } }]);
  const { status, outcome, error } = await scenario.feature('run', SPEC);
  expect([status, outcome]).toEqual([1, 'failed']);
  expect(error.suggested_next_actions.join('\n')).toMatch(new RegExp(`${agent} (auth )?login`));
});
