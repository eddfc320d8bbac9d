import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject } from '../support/project.ts';
import { createScenario, NODE_TEST, SPEC, specOf } from '../support/scenario.ts';

test('agents and checks get `setup`, `copy` and submodules, and none of that is committed', async () => {
  const needs = 'test -f installed/tool -a -f .env -a -f vendor/lib/README.md';
  const project = createScenario({
    config: {
      setup: 'mkdir -p installed && touch installed/tool',
      copy: ['.env'],
      checks: { test: NODE_TEST, needs: { run: needs } },
    },
    data: needs,
    agent: ({ stage, data }) => void (stage === 'implement' && require('node:child_process').execSync(data)),
  });
  project.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', createProject().root, 'vendor/lib');
  project.commit({ '.gitignore': 'junit.xml\n.env\n', '.env': 'PORT=1\n' });

  expect(await project.feature('run', SPEC)).toMatchObject({ outcome: 'ready' });
  expect(project.git('diff', '--name-only', 'main', 'surety/pricing')).toBe('src/pricing.js\ntest/pricing.test.js');
  expect((await project.feature('merge', 'pricing')).outcome).toBe('merged');
  expect((await project.json('clean')).data.kept).toEqual([]);
});

test('odd paths, an odd default branch and no git identity go from spec to clean', async () => {
  const project = createScenario({ folder: 'мой проект 価格', branch: 'release/2.x' });
  project.commit({ 'specs/料金 表/spec.md': specOf(1) });
  rmSync(join(project.home, '.gitconfig'));
  project.git('config', 'user.useConfigOnly', 'true');

  const { outcome, feature_id, base_ref, stop_detail } = await project.feature('run', 'specs/料金 表');
  expect([outcome, base_ref], stop_detail).toEqual(['ready', 'release/2.x']);
  expect((await project.feature('merge', feature_id)).outcome).toBe('merged');
  expect(project.git('log', '--no-walk', '--format=%an', 'HEAD', 'HEAD^2')).toBe('Surety\nSurety');
  expect((await project.json('clean')).data.removed).toHaveLength(1);
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('a signature that cannot be made stops the run with its cause, and the work is kept', async () => {
  const project = createScenario();
  project.git('config', 'commit.gpgSign', 'true');
  expect(await project.feature('run', SPEC)).toMatchObject({
    outcome: 'failed',
    stop_detail: [expect.anything(), expect.stringContaining('sign')],
  });
  project.git('config', 'commit.gpgSign', 'false');
  project.script(({ stage }) => (stage === 'implement' ? {} : undefined));
  expect((await project.feature('resume')).outcome).toBe('ready');
});

test('a base that a person merged into the branch is not taken for part of the change', async () => {
  const project = createScenario();
  await project.feature('run', SPEC);
  const base = project.commit({ 'other.js': 'theirs\n' });
  project.git('switch', '--quiet', 'surety/pricing');
  project.git('merge', '--quiet', '--no-edit', 'main');
  project.git('switch', '--quiet', 'main');
  expect((await project.feature('resume')).outcome).toBe('ready');
  expect(project.lastAudit().base_sha).toBe(base);
});
