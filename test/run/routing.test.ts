import { expect, test } from 'vitest';
import { createScenario, NODE_TEST, SPEC } from '../support/scenario.ts';

test('code with no test at all goes to QA, even on the last round (surety AUD-08)', async () => {
  const project = createScenario({
    config: { limits: { rounds: 1 } },
    agent: ({ stage, build, write }) => {
      if (stage !== 'implement') return;
      build();
      write({ 'test/pricing.test.js': null });
      return {};
    },
  });
  expect((await project.feature('run', SPEC)).outcome).toBe('ready');
  expect(project.stages()).toEqual(['plan', 'implement', 'plan', 'qa', 'review']);
});

test('building what was unbuilt is progress, before any of it is tested (surety RUN-02)', async () => {
  const project = createScenario({
    config: { limits: { rounds: 2 } },
    agent: ({ stage, turn, build, write }) => {
      if (stage !== 'implement') return;
      if (turn > 1) build();
      write({ 'test/pricing.test.js': null });
      return {};
    },
  });
  expect((await project.feature('run', SPEC)).outcome).toBe('ready');
  expect(project.stages()).toEqual(['plan', 'implement', 'plan', 'implement', 'plan', 'qa', 'review']);
});

test('tests that are left out of the fast gate are still run before anything is called a gap', async () => {
  const checks = { test: { ...NODE_TEST, modes: ['full'] }, lint: { run: 'true', level: 'static' } };
  const project = createScenario({ config: { checks } });
  expect((await project.feature('run', SPEC)).outcome).toBe('ready');
  expect(project.stages()).toEqual(['plan', 'implement', 'review']);
});

test('no agent is asked for tests that no report could show', async () => {
  const project = createScenario({ config: { checks: { test: { run: 'node --test' } } } });
  expect(await project.feature('run', SPEC)).toMatchObject({
    outcome: 'needs_human',
    conclusion: 'not_verified',
    error: { findings: [{ code: 'NO_REPORT' }] },
  });
  expect(project.stages()).not.toContain('qa');
});

test("an agent's check may be a bare command, or have it under `command` or `run`", async () => {
  const project = createScenario({
    config: { allowed_commands: ['ls'] },
    agent: ({ stage }) =>
      stage === 'plan' ? { checks: ['ls', { id: 'src', command: 'ls src' }, { run: 'ls test' }] } : undefined,
  });
  expect((await project.feature('run', SPEC)).outcome).toBe('ready');
  expect(project.lastAudit().checks.map(({ result }: any) => result)).toEqual(Array(4).fill('pass'));
});
