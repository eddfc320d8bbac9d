import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { probeAgent } from '../../src/agents/probe.ts';
import { createProject } from '../support/project.ts';
import { createScenario, SPEC } from '../support/scenario.ts';
import play from './every-stage.cjs';
import { installOrca } from './orca-support.ts';
import { createStage } from './support.ts';

const DONE = `answer({ status: 'DONE' });`;

function stageWith(worker: string) {
  const project = createProject();
  const calls = installOrca(project, worker);
  return { ...createStage({ executor: 'orca', agent: 'codex', model: 'some-model' }, project), calls };
}

test('a worker does the stage in the worktree, and is released', async () => {
  const stage = stageWith(`fs.writeFileSync('prompt.txt', prompt); print({ type: 'text', text: 'Editing' }); ${DONE}`);
  expect(await stage.run()).toMatchObject({ kind: 'result', result: { status: 'DONE' } });
  expect(stage.project.read('prompt.txt')).toMatch(/^Do the work\..*"enum":\["DONE"\]/s);
  expect(stage.calls('worker-start')[0].join(' ')).toContain('--agent codex --model some-model');
  expect(stage.actions).toEqual(['Editing']);
  expect([stage.calls('worker-release').length, stage.calls('worker-stop').length]).toEqual([1, 0]);
});

test('stages side by side share one run', async () => {
  const stage = stageWith(DONE);
  const apart = (name: string) => ({
    attemptDir: join(stage.project.top, name),
    pidFile: join(stage.project.top, name, 'pid'),
  });
  const outcomes = await Promise.all([stage.run(apart('a')), stage.run(apart('b'))]);
  expect(outcomes.map(({ kind }) => kind)).toEqual(['result', 'result']);
  expect(stage.calls('run-create')).toHaveLength(1);
});

test('a second worker is asked to repair a malformed result', async () => {
  const stage = stageWith(`answer({ status: prompt.includes('was refused') ? 'DONE' : 'FINE' });`);
  expect(await stage.run()).toMatchObject({ kind: 'result' });
  expect(stage.calls('worker-start')).toHaveLength(2);
});

test('a worker that reports failure fails the stage, whatever it wrote', async () => {
  expect(await stageWith(`${DONE} process.exit(1);`).run()).toMatchObject({ cause: 'crashed' });
});

test.each([
  ['is silent', 'hang()', { idleTimeoutMs: 500 }, { cause: 'idle' }],
  [
    'waits on a command',
    `print({ type: 'tool-call', name: 'Bash' }); hang()`,
    { idleTimeoutMs: 1500, timeoutMs: 4000 },
    { cause: 'timeout' },
  ],
  ['never reports its result', `${DONE} hang()`, { idleTimeoutMs: 1500 }, { kind: 'result' }],
])('a worker that %s is stopped', async (_, worker, limits, outcome) => {
  const stage = stageWith(worker);
  expect(await stage.run(limits)).toMatchObject(outcome);
  expect(stage.calls('worker-stop')).toHaveLength(1);
});

test('an abort stops the worker', async () => {
  const stage = stageWith(`print({ type: 'text', text: 'Started' }); hang();`);
  const stop = new AbortController();
  const outcome = stage.run({ signal: stop.signal });
  await vi.waitUntil(() => stage.actions.length > 0, 30_000);
  stop.abort();
  expect(await outcome).toMatchObject({ kind: 'aborted' });
  expect(stage.calls('worker-stop')).toHaveLength(1);
});

test('the worker that a crash left behind is stopped first', async () => {
  const stage = stageWith(DONE);
  writeFileSync(join(stage.project.top, 'agent.pid.orca'), 'ctx_old');
  expect(await stage.run()).toMatchObject({ kind: 'result' });
  expect(stage.calls('worker-stop')).toEqual([['worker-stop', '--dispatch', 'ctx_old', '--json']]);
});

test.each([
  ['ORCA_TERMINAL_HANDLE', 'sender terminal'],
  ['ORCA_WORKER', 'did not become ready'],
])("Orca's own reason is passed on (without %s)", async (variable, reason) => {
  const stage = stageWith(DONE);
  delete process.env[variable];
  expect(await stage.run()).toMatchObject({
    message: expect.stringContaining(reason),
    next: expect.stringContaining('Open Orca'),
  });
});

test('the probe tells whether the app runs', async () => {
  const stage = stageWith(DONE);
  expect(await probeAgent({ executor: 'orca' })).toMatchObject({ ok: true });
  writeFileSync(join(stage.project.home, 'orca-closed'), 'yes');
  expect(await probeAgent({ executor: 'orca' })).toMatchObject({
    ok: false,
    detail: expect.stringContaining('not_running'),
  });
});

test('Orca takes a spec through every stage to ready', async () => {
  const scenario = createScenario({ config: { agent: 'orca', execution: { stages: { issue_review: 'required' } } } });
  const calls = installOrca(
    scenario,
    `const { files, result } = require(${JSON.stringify(join(import.meta.dirname, 'every-stage.cjs'))})(prompt);
     for (const [path, text] of Object.entries(files)) {
       fs.mkdirSync(path.split('/')[0], { recursive: true });
       fs.writeFileSync(path, text);
     }
     answer(result);`,
  );
  expect(await scenario.feature('run', SPEC)).toMatchObject({ status: 0, outcome: 'ready' });
  expect(calls('task-create').map((args) => /Surety: (\w+)/.exec(args.join())?.[1])).toEqual(play.STAGES);
});
