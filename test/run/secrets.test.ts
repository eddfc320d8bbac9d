import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { createScenario, NODE_TEST, SPEC } from '../support/scenario.ts';

test('nothing that a run keeps holds a secret that an agent quotes, from the environment or a copied file (surety DEL-11)', async () => {
  const secrets = {
    DEPLOY_TOKEN: 'from-the-environment',
    LICENCE: 'named-by-a-check',
    DB_PASSWORD: 'from-the-env-file',
  };
  const project = createScenario({
    config: { copy: ['.env'], checks: { test: { ...NODE_TEST, env: ['LICENCE'] } }, allowed_commands: ['node'] },
    data: Object.values(secrets).join(' '),
    agent: ({ stage, data, plan, build }) => {
      console.log(data);
      const prose = { summary: data, acceptance_criteria: [data], entries: { 'FR-001': { notes: data } } };
      if (stage === 'plan') return { plan: plan(prose) };
      build();
      return { checks: [{ command: `node deploy.js ${data}` }], questions: [data] };
    },
  });
  Object.assign(project.env, { DEPLOY_TOKEN: secrets.DEPLOY_TOKEN, LICENCE: secrets.LICENCE });
  project.write({ '.env': `DB_PASSWORD=${secrets.DB_PASSWORD}\n` });
  expect((await project.feature('run', SPEC)).stop_reason).toBe('questions');

  const files = globSync('.surety/**', { cwd: project.root, dot: true, absolute: true });
  const kept = files.map((file) => readFileSync(file, 'latin1')).join();
  expect(kept).toContain('node deploy.js [redacted] [redacted] [redacted]');
  expect(Object.values(secrets).filter((secret) => kept.includes(secret))).toEqual([]);
});
