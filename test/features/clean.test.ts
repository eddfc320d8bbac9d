import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SPEC } from '../support/scenario.ts';
import { manyFeatures, outcomes, readyScenario } from './support.ts';

test('clean removes what was merged, by Surety or by hand, and keeps the rest', async () => {
  const project = manyFeatures({ merged: [], squashed: [], open: [], dirty: [] });
  await project.json('run', 'specs');
  const worktreeOf = (id: string) => project.calls().find(({ feature_id }) => feature_id === id).cwd;
  await project.json('merge', 'merged', 'dirty', '--rebase');
  project.git('merge', '--squash', 'surety/squashed');
  project.commit({}, 'By hand');
  project.commit({ 'src/squashed.js': 'rewritten since\n' });
  writeFileSync(join(worktreeOf('dirty'), 'idea.txt'), 'mine');

  const { status, data } = await project.json('clean');
  expect([status, data.removed.map(({ feature_id }) => feature_id)]).toEqual([0, ['merged', 'squashed']]);
  expect(data.kept.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('idea.txt'),
    'surety/open is not merged.',
  ]);
  expect(project.git('branch', '--format=%(refname:short)')).toBe('main\nsurety/dirty\nsurety/open');
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(3);
  expect([worktreeOf('merged'), data.checkouts[0], worktreeOf('open')].map(existsSync)).toEqual([false, false, true]);

  const again = await project.json('run', 'specs');
  expect(outcomes(again)).toEqual({ dirty: 'merged', merged: 'merged', open: 'ready', squashed: 'merged' });
  expect(project.calls()).toHaveLength(12);
});

test('unmerged work goes only with --force, and the feature then starts afresh (surety DEL-07)', async () => {
  const project = await readyScenario();
  const tip = project.git('rev-parse', '--short=7', 'surety/pricing');
  expect(await project.json('clean', 'pricing')).toMatchObject({ status: 1, error: { code: 'NOT_MERGED' } });

  project.git('switch', '--quiet', 'surety/pricing');
  expect((await project.json('clean', 'pricing', '--force')).error.code).toBe('BRANCH_IN_USE');
  project.git('switch', '--quiet', 'main');
  expect((await project.surety('clean', 'pricing', '--force')).stdout).toContain(`Its branch was at ${tip}.`);
  expect([project.git('branch', '--list', 'surety/*'), outcomes(await project.json('status'))]).toEqual(['', {}]);

  expect((await project.feature('run', SPEC)).outcome).toBe('ready');
  expect(project.stages().slice(3)).toEqual(['plan', 'implement', 'review']);
});

test('a branch whose commits come to nothing does not pass for merged', async () => {
  const project = await readyScenario();
  project.git('switch', '--quiet', 'surety/pricing');
  project.git('revert', '--no-edit', 'HEAD');
  project.git('switch', '--quiet', 'main');
  project.commit({ 'notes.txt': 'one\n' });
  expect((await project.json('clean', 'pricing')).error.code).toBe('NOT_MERGED');
});

test('a merge that the user has undone is unmerged work again', async () => {
  const project = await readyScenario();
  await project.json('merge', 'pricing', '--squash');
  project.git('reset', '--quiet', '--hard', 'HEAD^');
  expect((await project.json('clean')).data.kept).toHaveLength(1);
  expect((await project.feature('run', SPEC)).outcome).toBe('ready');
  expect((await project.feature('merge', 'pricing')).outcome).toBe('merged');
  expect(project.read('src/pricing.js')).toContain('f1');
});
