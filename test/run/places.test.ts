import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI } from '../support/project.ts';
import { createScenario, NODE_TEST, SPEC, specOf } from '../support/scenario.ts';

test('an uncommitted spec at the top of the repository is run from a subfolder, on a detached HEAD', async () => {
  const project = createScenario({ folder: 'shop', branch: 'master', files: { 'docs/index.md': 'Hello.\n' } });
  project.git('switch', '--quiet', '--detach');
  project.write({ 'spec.md': specOf(2) });
  const inSubfolder = (...args: string[]) => {
    const options = { cwd: join(project.root, 'docs'), env: project.env, stdio: 'pipe' } as const;
    return JSON.parse(execFileSync(process.execPath, [CLI, ...args, '--json'], options).toString()).data;
  };

  expect(inSubfolder('run', '../spec.md').features).toMatchObject([{ outcome: 'ready', branch: 'surety/shop' }]);
  project.git('switch', '--quiet', 'surety/shop');
  expect(inSubfolder('audit', '../spec.md').rollup.verified_count).toBe(2);
});

test('with the built-in policy, an agent that commits by itself and says only its status gets to ready', async () => {
  const project = createScenario({
    config: { planning: undefined, checks: { test: { run: 'node --test' } } },
    agent: ({ stage, build }) => {
      if (stage !== 'implement') return;
      build();
      require('node:child_process').execSync('git add --all && git commit --message Mine');
      return {};
    },
  });
  expect(await project.feature('run', SPEC)).toMatchObject({
    status: 0,
    outcome: 'ready',
    conclusion: 'verified_with_reservations',
  });
  expect(project.stages()).toEqual(['issue_review', 'plan', 'implement', 'review']);
  expect(project.git('log', '--format=%s', 'main..surety/pricing')).toBe('Mine');
});

test('a branch named surety, which leaves no room for surety/<id>, is named', async () => {
  const project = createScenario();
  project.git('branch', 'surety');
  const expected = { status: 2, error: { code: 'BRANCH_TAKEN', message: expect.stringContaining('named surety') } };
  expect(await project.json('run', SPEC)).toMatchObject(expected);
  project.git('pack-refs', '--all');
  expect(await project.json('run', SPEC)).toMatchObject(expected);
});

test('after a run, the base branch points to the work, and logs show no failure that a proof run was meant to have', async () => {
  const project = createScenario({
    policy: { evidence: 'proof' },
    config: { checks: { test: { ...NODE_TEST, run: `echo testing; ${NODE_TEST.run}` } } },
  });
  await project.feature('run', SPEC);
  expect((await project.json('logs', 'pricing')).data.logs).toMatchObject([
    { path: expect.stringMatching(/head.log$/) },
  ]);
  expect((await project.surety('audit', SPEC)).stdout).toContain('Check out surety/pricing');

  project.commit({ [SPEC]: specOf(3) });
  await project.surety('merge', 'pricing');
  for (const named of [[], ['pricing']])
    expect((await project.surety('status', ...named)).stdout).toContain('Its merge was refused.');
});

test("an agent's script that was never committed, and a spec that has moved, each get their own way out", async () => {
  const project = createScenario({ config: { agent: { executor: 'command', run: 'node agent.cjs' } } });
  project.write({ 'agent.cjs': project.read('../agent.cjs') });
  expect((await project.feature('run', SPEC)).next_actions[0]).toContain('lacks agent.cjs. Commit it');

  project.git('mv', 'specs', 'docs');
  project.commit();
  expect((await project.json('resume')).error.message).toContain(`The spec of pricing was at ${SPEC}`);
  expect(await project.feature('run', 'docs/pricing')).toMatchObject({ outcome: 'ready' });
});
