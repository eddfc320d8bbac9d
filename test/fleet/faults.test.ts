import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { createScenario, type ScenarioOptions, specOf, until } from '../support/scenario.ts';
import { createFleet, type Fleet, type FleetWorker, type Server, startServer } from './cluster.ts';

let server: Server;
let fleet: Fleet;
let workers: FleetWorker[] = [];

beforeAll(async () => {
  server = await startServer();
  fleet = createFleet(server);
});

beforeEach(async () => {
  workers = workers.filter(({ child }) => child.exitCode === null && child.signalCode === null);
  workers.push(...(await fleet.startWorkers(3 - workers.length)));
});

afterAll(async () => {
  await fleet?.close();
  await server?.close();
});

/** A submitter's clone with these features. An agent waits for `data.gate` if it wants to be caught at work. */
function submitter(ids: string[], agent?: ScenarioOptions['agent']) {
  const files = Object.fromEntries(ids.map((id) => [`work/${id}/spec.md`, specOf(2, id)]));
  const project = fleet.enrol(createScenario({ files }));
  const gate = join(project.top, 'gate');
  project.script(agent, { gate });
  const builds = (id: string) => project.calls().filter((call) => call.stage === 'implement' && call.feature_id === id);
  return {
    ...project,
    gate,
    builds,
    open: () => writeFileSync(gate, ''),
    run() {
      const run = project.start('run', 'work', '--json', ...fleet.flags);
      onTestFinished(() => void run.child.kill('SIGKILL'));
      return run;
    },
    builderOf: (id: string) =>
      workers.find((worker) => builds(id)[0].cwd.startsWith(worker.project.home)) as FleetWorker,
  };
}

const buildsAfterGate = async ({ stage, fs, data }: any) => {
  while (stage === 'implement' && !fs.existsSync(data.gate)) await new Promise((wake) => setTimeout(wake, 100));
};

async function outcomes(run: { done: Promise<{ stdout: string }> }) {
  const { data, error } = JSON.parse((await run.done).stdout);
  return data?.features.map(({ outcome }: any) => outcome) ?? error;
}

test("a killed worker's stage is taken over within 30 seconds, and the run outlasts a restart of the server", async () => {
  const ids = ['red', 'green', 'blue'];
  const project = submitter(ids, buildsAfterGate);
  const run = project.run();
  await until(() => ids.every((id) => project.builds(id).length > 0));

  project.builderOf('red').child.kill('SIGKILL');
  const killedAt = Date.now();
  await until(() => project.builds('red').length === 2);
  expect(Date.now() - killedAt).toBeLessThan(30_000);

  await server.kill();
  await until(() => run.output.stderr.includes('does not answer'));
  project.open();
  await server.start();

  expect(await outcomes(run)).toEqual(['ready', 'ready', 'ready']);
  for (const id of ids) expect(fleet.git('rev-parse', `surety/${id}`)).toBe(project.git('rev-parse', `surety/${id}`));
  expect(project.stages().filter((stage) => stage === 'plan')).toHaveLength(3);
});

test('a late push from a worker that was taken for dead changes nothing', async () => {
  const project = submitter(['late'], ({ stage, turn, build, fs }) => {
    if (stage !== 'implement' || turn > 1) return;
    build();
    fs.appendFileSync('src/late.js', '// From the old worker.\n');
    fs.writeFileSync(`${process.env.HOME}/hold`, '');
    return {};
  });
  // A worker's push hangs for as long as its HOME has the file `hold`.
  const slowPush = 'while [ -e "$HOME/hold" ]; do touch "$HOME/pushing"; sleep 0.1; done; git receive-pack';
  for (const worker of workers) worker.project.git('config', 'remote.origin.receivepack', slowPush);
  const run = project.run();
  await until(() => project.builds('late').length > 0);
  const old = project.builderOf('late');
  await until(() => existsSync(join(old.project.home, 'pushing')));
  old.child.kill('SIGSTOP');

  expect(await outcomes(run)).toEqual(['ready']);
  const refs = fleet.git('for-each-ref');
  rmSync(join(old.project.home, 'hold'));
  old.child.kill('SIGCONT');
  await until(() => old.output.stderr.includes('late  implement was done elsewhere'));

  expect(fleet.git('for-each-ref')).toBe(refs);
  expect(fleet.git('show', 'surety/late:src/late.js')).not.toContain('old worker');
});

test('a worker that is shut down hands its unfinished work to the next', async () => {
  const project = submitter(['handed'], async ({ stage, turn, build, fs, data }) => {
    if (stage !== 'implement') return;
    if (turn > 1) return {};
    build();
    fs.writeFileSync(data.gate, '');
    await new Promise((wake) => setTimeout(wake, 200_000));
  });
  const run = project.run();
  await until(() => existsSync(project.gate));
  const leaving = project.builderOf('handed');
  leaving.child.kill('SIGTERM');

  expect((await leaving.done).status).toBe(0);
  expect(await outcomes(run)).toEqual(['ready']);
  expect(project.stages()).toEqual(['plan', 'implement', 'implement', 'review']);
});

test('the submitter may leave, and come back from another clone', async () => {
  const project = submitter(['away'], buildsAfterGate);
  const run = project.run();
  await until(() => project.builds('away').length > 0);
  run.child.kill('SIGINT');
  const { status, stderr } = await run.done;
  expect(status).toBe(1);
  expect(stderr).toContain('The fleet goes on.');
  expect(stderr).toContain('main has commits that origin lacks');
  expect(fleet.git('branch', '--list', 'main')).toBe('');

  project.git('push', '--quiet', 'origin', 'main');
  const other = fleet.clone();
  const { data } = await other.json('status', ...fleet.flags);
  expect(data.features).toContainEqual(expect.objectContaining({ feature_id: 'away', stage: 'implement' }));
  const back = other.start('run', 'work', '--json', ...fleet.flags);
  await until(() => back.output.stderr.includes('running implement'));
  project.open();

  expect(await outcomes(back)).toEqual(['ready']);
  expect(await outcomes(other.start('run', 'work', '--json', ...fleet.flags))).toEqual(['ready']);
  expect(project.stages()).toEqual(['plan', 'implement', 'review']);
  // The next step that a run prints has no --temporal, and still reaches the fleet.
  expect((await other.surety('merge', 'away')).status).toBe(0);
  expect((await project.feature('status', 'away')).outcome).toBe('merged');
  expect((await other.surety('logs', 'away')).stdout).toContain(project.builderOf('away').project.root);
});

test('a feature whose workflow was terminated is interrupted, and resumes from origin', async () => {
  const project = submitter(['cut'], buildsAfterGate);
  const run = project.run();
  await until(() => project.builds('cut').length > 0);
  const name = fleet.git('rev-parse', '--short=12', 'refs/surety/fleet');
  await server.client.workflow.getHandle(`surety/${name}/cut`).terminate();
  expect(await outcomes(run)).toEqual(['interrupted']);

  project.open();
  expect((await project.json('resume')).data.features).toEqual([]);
  expect((await project.feature('resume', 'cut')).outcome).toBe('ready');
  expect(project.stages().filter((stage) => stage === 'plan')).toHaveLength(1);
});

test('commits that a person pushed to the branch during a run are kept, and make the evidence stale', async () => {
  const project = submitter(['theirs'], buildsAfterGate);
  const run = project.run();
  await until(() => project.builds('theirs').length > 0);
  const pushed = project.commit({ 'README.md': 'Mine.\n' });
  project.git('push', '--quiet', 'origin', 'main:surety/theirs');
  project.open();
  await run.done;

  expect(fleet.git('rev-parse', 'surety/theirs')).toBe(pushed);
  expect(await project.feature('status', 'theirs')).toMatchObject({ stale: true, conclusion: 'not_verified' });
});
