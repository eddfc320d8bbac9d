import { chmodSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { identify } from '../../src/process/identity.ts';
import { readyScenario, sharingAgent } from '../features/support.ts';
import { createScenario, type Scenario, type ScenarioOptions, SPEC, until } from '../support/scenario.ts';
import { type Reach, startJob } from './kill.ts';

const SHARING = { agent: sharingAgent, files: { 'shared.txt': 'start\n' } };

/** A run whose builder has written a first draft, and hangs. Its second call builds on that draft. */
async function hangingRun(options: ScenarioOptions = {}) {
  const project = createScenario({
    ...options,
    agent: async ({ stage, turn, write, fs }) => {
      if (stage !== 'implement') return;
      if (turn > 1) return fs.existsSync('src/pricing.js') ? undefined : process.exit(1);
      write({ 'src/pricing.js': 'draft\n' });
      await new Promise((resolve) => setTimeout(resolve, 120_000));
    },
  });
  const job = startJob(project, 'run', SPEC);
  await until(() => project.calls()[1] && existsSync(join(project.calls()[1].cwd, 'src/pricing.js')));
  return { project, job, agent: project.calls()[1] };
}

/** Has git hang once while it writes `path` into any checkout, until the returned file is removed. */
function hangOnCheckout(project: Scenario, path: string, where = '*') {
  const [armed, hanging, filter] = ['armed', 'hanging', 'filter'].map((name) => join(project.top, name));
  const hang = `mv '${armed}' '${hanging}' 2> /dev/null; while [ -e '${hanging}' ]; do sleep 0.05; done`;
  writeFileSync(filter, `#!/bin/sh\ncase "$PWD" in ${where}) ${hang};; esac\ncat\n`);
  chmodSync(filter, 0o755);
  writeFileSync(armed, '');
  project.write({ '.git/info/attributes': `${path} filter=hang\n` });
  project.git('config', 'filter.hang.smudge', filter);
  return hanging;
}

async function killWhen(project: Scenario, file: string, reach: Reach, ...args: string[]) {
  const job = startJob(project, ...args);
  await until(() => existsSync(file));
  await job.kill(reach);
  rmSync(file);
}

test('after kill -9, resume ends the orphan, keeps its work past stale locks, and repeats no stage (surety DEL-05)', async () => {
  const { project, job, agent } = await hangingRun();
  await job.kill('group');
  expect(identify(agent.pid)).not.toBeNull();
  expect((await project.feature('status')).outcome).toBe('interrupted');
  project.write({ '.git/worktrees/pricing/index.lock': '', '.git/refs/heads/surety/pricing.lock': '' });

  expect(await project.feature('resume')).toMatchObject({ status: 0, outcome: 'ready' });
  expect(identify(agent.pid)).toBeNull();
  expect(project.stages()).toEqual(['plan', 'implement', 'implement', 'review']);
  expect(project.git('show', 'surety/pricing^:src/pricing.js')).toBe('draft');
});

test.each(['Ctrl-C', 'surety stop'])('%s ends the agent and commits its work', async (how) => {
  const { project, job, agent } = await hangingRun();
  const second = await project.json('run', SPEC);
  expect([second.status, second.error.code, project.calls().length]).toEqual([1, 'FEATURE_BUSY', 2]);

  if (how === 'Ctrl-C') job.kill('group', 'SIGINT');
  else expect(await project.feature('stop')).toMatchObject({ status: 0, outcome: 'interrupted' });
  expect(await job.done).toMatchObject({ status: 1, output: expect.stringContaining('Next: surety resume pricing') });
  expect(identify(agent.pid)).toBeNull();
  expect(project.git('show', 'surety/pricing:src/pricing.js')).toBe('draft');
  expect((await project.feature('resume')).outcome).toBe('ready');
});

test('a worktree that git was killed while making is not taken for deleted files', async () => {
  const project = createScenario({ files: { 'a.txt': 'a\n' } });
  await killWhen(project, hangOnCheckout(project, 'a.txt'), 'group', 'run', SPEC);
  expect((await project.feature('resume')).outcome).toBe('ready');
  expect(project.git('log', '--format=%s', 'main..surety/pricing')).toBe('Build pricing');
});

test('what a killed set-up leaves is not committed', async () => {
  const project = createScenario();
  const setup = 'touch installed; if [ -e hang ]; then sleep 120; fi';
  project.write({ hang: '', '.git/info/exclude': 'hang\n' });
  project.commit(project.configure({ setup, copy: ['hang'] }));
  const job = startJob(project, 'run', SPEC);
  await until(() => project.calls()[0] && existsSync(join(project.calls()[0].cwd, 'installed')));
  await job.kill('process');
  project.write({ hang: null });
  expect((await project.feature('resume')).outcome).toBe('ready');
  expect(project.git('diff', '--name-only', 'main', 'surety/pricing')).toBe('src/pricing.js\ntest/pricing.test.js');
});

test('conflicts are still resolved when the merge that made them outlived Surety', async () => {
  const project = await readyScenario(SHARING);
  project.commit({ 'shared.txt': 'start\ntheirs\n' });
  const before = project.git('rev-parse', 'surety/pricing');
  await killWhen(project, hangOnCheckout(project, 'shared.txt'), 'process', 'resume', 'pricing');
  await until(() => project.git('rev-parse', 'surety/pricing') !== before);

  expect((await project.feature('resume')).outcome).toBe('ready');
  expect(project.git('show', 'surety/pricing:shared.txt')).toBe('start\npricing\ntheirs');
});

test.each<Reach>(['group', 'tree'])(
  'a merge whose %s is killed among the files is finished by a rerun',
  async (reach) => {
    const project = await readyScenario(SHARING);
    const hanging = hangOnCheckout(project, 'src/pricing.js', project.root);
    await killWhen(project, hanging, reach, 'merge', 'pricing', '--squash');

    expect(await project.feature('merge', 'pricing', '--squash')).toMatchObject({ status: 0, outcome: 'merged' });
    expect(project.git('log', '--format=%s')).toBe('Build pricing\nConfigure Surety\nStart');
    expect([project.git('status', '--porcelain'), project.read('shared.txt')]).toEqual(['', 'start\npricing\n']);
  },
);
