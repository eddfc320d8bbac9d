import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createScenario, SPEC, specOf, until } from '../support/scenario.ts';
import { footprint, manyFeatures, outcomes, sharingAgent, specsOf } from './support.ts';

const summaryOf = ({ data }, id: string) => data.features.find(({ feature_id }) => feature_id === id);

test('a folder runs `limits.parallel` features at a time, and a second run leaves them alone (surety DEL-04)', async () => {
  const project = manyFeatures({ a: [], b: [], c: [], d: [] }, { config: { limits: { parallel: 2 } } });
  const gate = join(project.top, 'gate');
  project.script(async ({ stage, fs, data }) => {
    while (stage === 'implement' && !fs.existsSync(data)) await new Promise((resolve) => setTimeout(resolve, 20));
  }, gate);
  const run = project.json('run', 'specs');
  await until(() => project.stages().filter((stage) => stage === 'implement').length === 2);
  expect(outcomes(await project.json('status'))).toEqual({ a: 'running', b: 'running', c: 'queued', d: 'queued' });
  expect(project.calls()).toHaveLength(4);

  // One that waits for a slot stops at once, and one that is driven can be neither merged nor cleaned.
  expect(await project.feature('stop', 'd')).toMatchObject({ status: 0, outcome: 'interrupted' });
  expect((await project.json('merge', 'a')).error.code).toBe('FEATURE_BUSY');
  expect((await project.json('clean', 'a', '--force')).error.code).toBe('FEATURE_BUSY');
  writeFileSync(gate, '');
  expect(outcomes(await run)).toEqual({ a: 'ready', b: 'ready', c: 'ready', d: 'interrupted' });

  expect((await project.json('run', 'specs')).status).toBe(0);
  expect(
    project
      .calls()
      .slice(9)
      .map(({ feature_id }) => feature_id),
  ).toEqual(['d', 'd', 'd']);
  const before = footprint(project);
  expect((await project.json('run', 'specs')).status).toBe(0);
  expect([project.calls().length, footprint(project)]).toEqual([12, before]);
});

test('a failure stops only the feature and those that depend on it, which then build on what has landed', async () => {
  const project = manyFeatures(
    { a: [], b: ['a'], c: [] },
    { agent: ({ context }) => (context.feature_id === 'a' ? process.exit(3) : undefined) },
  );
  const first = await project.json('run', 'specs');
  expect([first.status, outcomes(first)]).toEqual([1, { a: 'failed', b: 'needs_human', c: 'ready' }]);
  expect(summaryOf(first, 'b').stop_reason).toBe('dependency_not_ready');

  project.script(() => {});
  await project.feature('resume', 'a');
  await project.feature('merge', 'a', '--squash');
  expect(outcomes(await project.json('resume'))).toEqual({ b: 'ready' });
  expect(project.git('diff', '--name-only', 'main', 'surety/b')).toBe('src/b.js\ntest/b.test.js');
});

test('a feature whose branch cannot be made, or whose spec is gone, does not hold up the others', async () => {
  const project = manyFeatures({ a: [], b: [], c: [] });
  project.git('branch', 'surety/a/mine');
  const first = await project.json('run', 'specs', '--approve-plan');
  expect(outcomes(first)).toEqual({ a: 'failed', b: 'needs_human', c: 'needs_human' });
  expect(summaryOf(first, 'a').stop_detail[0]).toContain('surety/a/mine');

  project.git('branch', '-D', 'surety/a/mine');
  project.commit({ 'specs/a/spec.md': null });
  expect(outcomes(await project.json('resume'))).toEqual({ a: 'failed', b: 'ready', c: 'ready' });
});

test('a bad spec fails alone, and takes with it only what depends on it', async () => {
  const project = manyFeatures({ good: [], lost: ['nowhere'], after: ['broken'] });
  project.commit({
    'specs/broken/spec.md': `---\ndepends_on: [\n---\n${specOf(1)}`,
    'specs/empty/spec.md': '# Soon\n',
  });
  const all = await project.json('run', 'specs');
  expect([all.status, outcomes(all)]).toEqual([
    1,
    { good: 'ready', lost: 'failed', broken: 'failed', after: 'needs_human', empty: 'needs_human' },
  ]);
  expect(summaryOf(all, 'broken').stop_detail[0]).toContain('specs/broken/spec.md');
  expect(await project.json('run', 'specs/lost')).toMatchObject({ status: 2, error: { code: 'DEPENDENCY_UNKNOWN' } });
});

test('of plans that share a file, each later one is built on top of the earlier ones, and says so (surety DEL-04)', async () => {
  const project = manyFeatures({ a: [], b: [], c: [] }, { agent: sharingAgent, files: { 'shared.txt': 'start\n' } });
  const { status, stdout } = await project.surety('run', 'specs');
  const order = project.calls().flatMap(({ stage, feature_id }) => (stage === 'implement' ? feature_id : []));
  expect(status).toBe(0);
  expect(stdout).toMatch(new RegExp(`${order[1]} .*Built on top of ${order[0]}\\.`));
  expect(project.git('show', `surety/${order[2]}:shared.txt`)).toBe(['start', ...order].join('\n'));
});

test('plans that share only a contract take turns too', async () => {
  const project = manyFeatures(
    { a: [], b: [] },
    { agent: ({ stage, plan }) => (stage === 'plan' ? { plan: plan({ contracts: ['db'] }) } : undefined) },
  );
  const { data } = await project.json('run', 'specs');
  expect(data.features.map(({ outcome, built_on }) => [outcome, built_on.length]).sort()).toEqual([
    ['ready', 0],
    ['ready', 1],
  ]);
});

test('a cycle in depends_on is refused before anything is changed', async () => {
  const project = manyFeatures({ a: ['c'], b: ['a'], c: ['b'] });
  const before = footprint(project);
  const { status, error } = await project.json('run', 'specs');
  expect([status, error.message]).toEqual([2, 'depends_on forms a cycle: a → c → b → a.']);
  expect([footprint(project), project.calls()]).toEqual([before, []]);
});

test('a dependency that was merged by hand and deleted counts, and one that was only deleted does not', async () => {
  const project = manyFeatures({ a: [], b: [] });
  await project.json('run', 'specs');
  project.git('merge', '--quiet', 'surety/a');
  project.git('branch', '-D', 'surety/a', 'surety/b');
  project.commit(specsOf({ c: ['a'], d: ['b'] }));
  expect(outcomes(await project.json('run', 'specs/c', 'specs/d'))).toEqual({ c: 'ready', d: 'needs_human' });
});

test('a dependency that is added later is built on', async () => {
  const project = manyFeatures({ a: [], b: [], c: ['a'] });
  await project.json('run', 'specs');
  project.commit(specsOf({ c: ['a', 'b'] }));
  expect(await project.feature('run', 'specs/c')).toMatchObject({
    outcome: 'ready',
    built_on: ['a', 'b'],
    next_actions: ['surety merge a b c'],
  });
});

test('a feature that was merged by hand is left alone until its spec grows', async () => {
  const project = createScenario();
  await project.feature('run', SPEC);
  project.git('merge', '--squash', 'surety/pricing');
  project.commit({}, 'By hand');
  expect(await project.feature('run', SPEC)).toMatchObject({ status: 0, outcome: 'merged' });

  const base = project.commit({ [SPEC]: specOf(3) });
  expect(await project.feature('run', SPEC)).toMatchObject({ outcome: 'ready' });
  expect(project.git('rev-parse', 'surety/pricing^')).toBe(base);
});

test('notify gets the summary when a feature is ready or needs a person, and its failure is only reported', async () => {
  const project = createScenario();
  const heard = join(project.top, 'heard');
  project.commit(project.configure({ notify: `cat >> '${heard}'; exit 7` }));
  await project.feature('run', SPEC, '--approve-plan');
  const { status, stderr } = await project.surety('resume');
  expect([status, existsSync(heard)]).toEqual([0, true]);
  expect(stderr).toContain('pricing: the notify command ended with 7.');
  expect(
    readFileSync(heard, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { feature_id: 'pricing', outcome: 'needs_human', stop_reason: 'plan_approval' },
    { feature_id: 'pricing', outcome: 'ready', branch: 'surety/pricing' },
  ]);
});
