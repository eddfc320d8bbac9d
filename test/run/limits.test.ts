import { expect, test } from 'vitest';
import { createScenario, SPEC } from '../support/scenario.ts';

/** The planner is rate limited for `data` milliseconds, unless it is the fallback. */
const limited = ({ stage, turn, fs, data }: any) => {
  if (stage !== 'plan' || turn > 1) return;
  fs.writeFileSync(process.env.SURETY_RESULT, JSON.stringify({ reset_at: new Date(Date.now() + data).toISOString() }));
  process.exit(75);
};

test('a rate limit pauses the run until the reset, and spends no round (surety RUN-07)', async () => {
  const project = createScenario({ agent: limited, data: 1500, config: { limits: { rounds: 1 } } });
  const { status, stderr } = await project.surety('run', SPEC);
  expect([status, stderr]).toEqual([0, expect.stringContaining('paused until')]);
  expect(project.stages()).toEqual(['plan', 'plan', 'implement', 'review']);
});

test('a rate limit uses the fallback, for as long as it lasts (surety RUN-07)', async () => {
  const project = createScenario({ agent: limited, data: 3_600_000 });
  const fallback = { executor: 'command', run: `echo "$SURETY_STAGE" >> "$HOME/fallback"; ${project.agent.run}` };
  project.commit(project.configure({ agent: { ...project.agent, fallback } }));
  expect((await project.feature('run', SPEC)).outcome).toBe('ready');
  expect(project.read('../home/fallback')).toBe('plan\nimplement\nreview\n');
});

test('a pause beyond the limit stops for a person', async () => {
  const project = createScenario({ agent: limited, data: 3_600_000, config: { limits: { pause_timeout: '5m' } } });
  expect(await project.feature('run', SPEC)).toMatchObject({ outcome: 'needs_human', stop_reason: 'rate_limited' });
});

test('tokens and cost are recorded by stage, and the budget stops the run until it is raised (surety RUN-07)', async () => {
  const project = createScenario({
    config: { limits: { budget_usd: 1 } },
    agent: ({ stage, build }) => {
      if (stage === 'implement') build();
      return { usage: { input_tokens: 100, output_tokens: 10, cost_usd: 0.5 } };
    },
  });
  expect(await project.feature('run', SPEC)).toMatchObject({
    outcome: 'needs_human',
    stop_reason: 'budget',
    usage: {
      cost_usd: 1,
      input_tokens: 200,
      agent_calls: 2,
      by_stage: { plan: { cost_usd: 0.5 }, implement: { output_tokens: 10 } },
    },
  });
  project.write(project.configure({ limits: { budget_usd: 2 } }));
  expect((await project.feature('resume')).outcome).toBe('ready');
  expect((await project.json('stats')).data.stages).toContainEqual(
    expect.objectContaining({ stage: 'review', executor: 'command', runs: 1, tokens: 110, cost_usd: 0.5 }),
  );
});

test('each stage is done by its role', async () => {
  const project = createScenario();
  const reviewer = { executor: 'command', run: `echo "$SURETY_STAGE" >> "$HOME/reviewer"; ${project.agent.run}` };
  project.commit(project.configure({ roles: { review: reviewer } }));
  await project.feature('run', SPEC);
  expect(project.read('../home/reviewer')).toBe('review\n');
});

test('an agent that cannot finish fails the run, with its work kept and its output in the logs', async () => {
  const project = createScenario({
    agent: ({ stage, build }) => {
      if (stage !== 'implement') return;
      build(['FR-001']);
      console.error('out of ideas');
      process.exit(9);
    },
  });
  expect(await project.feature('run', SPEC)).toMatchObject({
    status: 1,
    outcome: 'failed',
    stop_reason: 'agent_failed',
  });
  expect(project.git('show', 'surety/pricing:src/pricing.js')).toContain('f1');
  expect((await project.surety('logs', 'pricing')).stdout).toContain('out of ideas');
});
