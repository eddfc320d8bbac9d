import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { findProgram } from '../../src/process/find-program.ts';
import { readHistory } from '../../src/store/history.ts';
import { readRevisions } from '../../src/store/revisions.ts';
import { readyScenario } from '../features/support.ts';
import { CLI } from '../support/project.ts';
import { createScenario, type Scenario, SPEC } from '../support/scenario.ts';

const HISTORY = '.surety/history.db';
const FEATURE = '.surety/features/pricing';

const inPlace = (project: Scenario, sql: string) => readHistory(project.root, (database) => database.exec(sql));

const LOSSES: Record<string, (project: Scenario) => unknown> = {
  'a history that is not a database': ({ write }) => write({ [HISTORY]: 'garbage '.repeat(1000) }),
  'a history with damaged pages': ({ root }) =>
    writeFileSync(join(root, HISTORY), readFileSync(join(root, HISTORY)).fill(7, 8192)),
  'a deleted history': ({ write }) => write({ [HISTORY]: null }),
  'deleted artifacts': ({ root }) => rmSync(join(root, FEATURE, 'artifacts'), { recursive: true }),
  'a tampered plan revision': (project) =>
    inPlace(
      project,
      `DROP TRIGGER cycle_execution_plans_no_UPDATE; UPDATE cycle_execution_plans SET payload = replace(payload, 'standard', 'prototype')`,
    ),
};

test.each(Object.keys(LOSSES))('after %s the branch is kept, and no earlier check counts', async (loss) => {
  const project = await readyScenario();
  const head_sha = project.git('rev-parse', 'surety/pricing');
  if (!loss.includes('revision')) await inPlace(project, 'PRAGMA wal_checkpoint(TRUNCATE)');
  await LOSSES[loss](project);
  expect((await project.surety('status', 'pricing')).stderr).not.toContain('fault of its own');

  expect(await project.feature('resume', 'pricing')).toMatchObject({ status: 0, outcome: 'ready', head_sha });
  const revisions = (await readHistory(project.root, (database) => readRevisions(database, 'pricing'))) ?? [];
  const first = revisions.find(({ cycle_id }) => cycle_id === revisions.at(-1)?.cycle_id);
  expect(first?.provenance).toBe('partial');
  expect(first?.payload).toMatch(/planned/);
  expect(first?.payload).not.toMatch(/"(pass|completed)"/);
  expect(project.stages().slice(3)).toContain('review');
});

test('damaged feature files and a deleted worktree and branch come back, at no cost in stages', async () => {
  const project = createScenario({
    agent: ({ stage, turn }) => (stage === 'review' && turn === 1 ? process.exit(1) : undefined),
  });
  const { head_sha } = await project.feature('run', SPEC);
  for (const name of readdirSync(join(project.root, FEATURE)).filter((each) => each.endsWith('.json'))) {
    project.write({ [`${FEATURE}/${name}`]: '{"cut' });
  }
  rmSync(project.calls()[0].cwd, { recursive: true });
  project.git('branch', '-D', 'surety/pricing');

  expect(await project.feature('resume')).toMatchObject({ status: 0, outcome: 'ready', head_sha });
  expect(project.stages()).toEqual(['plan', 'implement', 'review', 'review']);
  expect(JSON.parse(project.read(`${FEATURE}/plan.json`)).plan_version).toBe(1);
});

/** A feature whose review crashed, with the files that a set-up and a person's sign-off leave. */
async function stoppedAtReview() {
  const project = createScenario({
    files: { '.gitignore': 'junit.xml\nbuilt\n' },
    config: { setup: 'touch built', copy: ['local.env'] },
    agent: ({ stage, turn }) => (stage === 'review' && turn === 1 ? process.exit(1) : undefined),
  });
  project.write({ 'local.env': 'PASSWORD=not-for-commits' });
  const { head_sha } = await project.feature('run', SPEC);
  return { ...project, head_sha };
}

test.each(['{"cut', '{}'])('every record that can be made again counts as missing when it reads %s', async (text) => {
  const project = await stoppedAtReview();
  await project.surety('confirm', 'pricing');
  const records = ['repo/.git/**/surety*{,/**/*}.json', `repo/${FEATURE}/*.json`, 'home/**/{setup,outcome}.json'];
  for (const file of globSync(records, { cwd: project.top, dot: true, absolute: true })) writeFileSync(file, text);
  project.write({ '.surety/.gitignore': '' });
  expect((await project.json('explain', 'pricing')).error.code).toBe('NO_AUDIT');

  // The same commit shows that the copied file was not taken for an agent's work.
  expect(await project.feature('resume')).toMatchObject({ outcome: 'ready', head_sha: project.head_sha });
  expect(project.git('status', '--porcelain')).toBe('?? local.env');
  expect(await project.feature('merge', 'pricing')).toMatchObject({ outcome: 'merged' });

  for (const file of globSync('home/**/built/built', { cwd: project.top, dot: true, absolute: true })) rmSync(file);
  project.write({ 'notes.txt': 'A change, so that the checks run again' });
  expect((await project.json('audit', SPEC)).data.checks).toMatchObject([{ result: 'pass' }]);
});

test('damaged lock files stop nothing, and are not blamed on the history', async () => {
  const project = await stoppedAtReview();
  const locks = globSync('home/**/*.lock', { cwd: project.top, dot: true, absolute: true });
  expect(locks).not.toEqual([]);
  for (const file of locks) writeFileSync(file, 'garbage '.repeat(1000));
  rmSync(project.calls()[0].cwd, { recursive: true });
  project.commit({ 'notes.txt': 'A change, so that the checks run again' });

  expect(await project.feature('resume')).toMatchObject({ outcome: 'ready' });
  expect(await project.feature('merge', 'pricing')).toMatchObject({ outcome: 'merged' });
  expect(project.stages().filter((stage) => stage === 'plan')).toHaveLength(1);
});

test('a worktree that git cannot read is named, and deleting it loses no commit', async () => {
  const project = await stoppedAtReview();
  project.write({ '.git/worktrees/pricing/index': '', '.git/worktrees/pricing/HEAD': '' });
  const worktree = project.calls()[0].cwd;
  expect((await project.json('resume')).error).toMatchObject({
    code: 'STATE_CORRUPT',
    suggested_next_actions: [expect.stringContaining(worktree)],
  });
  rmSync(worktree, { recursive: true });
  expect(await project.feature('resume')).toMatchObject({ outcome: 'ready', head_sha: project.head_sha });
});

test('with both the history and the branch gone, the commits are found in the worktree', async () => {
  const project = await readyScenario();
  const head_sha = project.git('rev-parse', 'surety/pricing');
  project.git('branch', '-D', 'surety/pricing');
  rmSync(join(project.root, '.surety'), { recursive: true });
  expect(await project.feature('run', SPEC)).toMatchObject({ outcome: 'ready', head_sha });
});

test('a commit that a person took off the branch stays off', async () => {
  const project = await readyScenario();
  const before = project.git('rev-parse', 'surety/pricing');
  project.git('switch', '--quiet', 'surety/pricing');
  project.git('commit', '--quiet', '--amend', '--message', 'Mine');
  project.git('switch', '--quiet', 'main');
  await project.feature('resume');
  expect(project.git('rev-list', 'surety/pricing')).not.toContain(before);
});

const unshare = findProgram('unshare');
const mount = findProgram('mount');
const inNamespace = (script: string, options = {}) =>
  spawnSync(unshare ?? 'unshare', ['--map-root-user', '--mount', 'sh', '-c', script], { encoding: 'utf8', ...options });
const canMount = mount !== null && inNamespace(`${mount} -t tmpfs none "$TMPDIR"`).status === 0;

test.runIf(canMount).each(['.surety', '../home/.local'])(
  'a full disk under %s is named, and loses nothing',
  (folder) => {
    const project = createScenario({ config: { sandbox: 'off' } });
    mkdirSync(join(project.root, folder));
    project.script(
      ({ stage, turn, build, fs, data }) => {
        if (stage !== 'implement' || turn > 1) return;
        build();
        fs.writeFileSync(process.env.SURETY_RESULT, '{"status":"IMPLEMENTED"}');
        try {
          fs.writeFileSync(data, Buffer.alloc(8 << 20));
        } finally {
          process.exit(0);
        }
      },
      join(project.root, folder, 'filler'),
    );
    const { stdout, stderr } = inNamespace(
      `${mount} -t tmpfs -o size=8m none ${folder}
    node '${CLI}' run ${SPEC} --json; node '${CLI}' resume --json; rm ${folder}/filler; node '${CLI}' resume --json`,
      { cwd: project.root, env: project.env },
    );
    const [filled, stillFull, freed] = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    for (const { error } of [filled, stillFull])
      expect(error.suggested_next_actions[0], error.message).toContain('Free some disk');
    expect(freed.data?.features[0].outcome, stdout + stderr).toBe('ready');
    expect(project.stages().filter((stage) => stage === 'plan')).toHaveLength(1);
  },
);
