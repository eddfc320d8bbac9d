import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import { freePort } from '../../src/checks/free-port.ts';
import { findProgram } from '../../src/process/find-program.ts';
import { createProject, type Project } from '../support/project.ts';
import { until } from '../support/scenario.ts';

async function end(child: ChildProcess, signal: NodeJS.Signals) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, 'exit');
}

export type Server = Awaited<ReturnType<typeof startServer>>;

/** A real Temporal server on loopback, which keeps its data across a restart. */
export async function startServer(...flags: string[]) {
  const program = findProgram('temporal');
  if (!program) throw new Error('`temporal` is not on the PATH. See .ci/install-tools.');
  const home = mkdtempSync(join(tmpdir(), 'temporal-'));
  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  const args = ['server', 'start-dev', '--ip=127.0.0.1', `--port=${port}`, '--headless', ...flags];
  const connection = Connection.lazy({ address });
  let child: ChildProcess;

  async function start() {
    child = spawn(program, [...args, `--db-filename=${join(home, 'temporal.db')}`], {
      env: { HOME: home },
      stdio: 'ignore',
    });
    const answers = () => connection.workflowService.describeNamespace({ namespace: 'default' }).catch(() => false);
    await until(answers, 'the Temporal server');
  }

  await start();
  return {
    address,
    client: new Client({ connection }),
    start,
    kill: () => end(child, 'SIGKILL'),
    async close() {
      await connection.close();
      await end(child, 'SIGKILL');
      rmSync(home, { recursive: true, force: true });
    },
  };
}

export type Fleet = ReturnType<typeof createFleet>;
export type FleetWorker = Awaited<ReturnType<Fleet['startWorker']>>;

/** A bare `origin`, and workers that share nothing else: each has its own clone, HOME and temp folder. */
export function createFleet({ address }: { address: string }, env: Record<string, string> = {}) {
  const origin = mkdtempSync(join(tmpdir(), 'origin-'));
  const git = (...args: string[]) =>
    execFileSync('git', args, {
      cwd: origin,
      env: { PATH: process.env.PATH },
      encoding: 'utf8',
      maxBuffer: 1 << 28,
    }).trim();
  git('init', '--quiet', '--bare', '--initial-branch=main');
  const workers: { project: Project; child: ChildProcess }[] = [];

  function enrol<Member extends Project>(project: Member): Member {
    project.git('remote', 'add', 'origin', origin);
    Object.assign(project.env, env);
    return project;
  }

  /** Another clone, at origin's main if there is one. */
  function clone() {
    const project = enrol(createProject());
    project.git('fetch', '--quiet', 'origin');
    if (git('branch', '--list', 'main')) project.git('reset', '--quiet', '--hard', 'origin/main');
    return project;
  }

  async function startWorker(parallel = 2, project = clone()) {
    const { child, output, done } = project.start('worker', '--temporal', address, `--parallel=${parallel}`);
    workers.push({ project, child });
    await until(() => output.stderr.includes('Taking stages') || child.exitCode !== null, 'a worker');
    if (child.exitCode !== null) throw new Error(output.stderr);
    return { project, child, output, done };
  }

  return {
    flags: ['--temporal', address],
    origin,
    git,
    enrol,
    clone,
    startWorker,
    startWorkers: (count: number, parallel?: number) =>
      Promise.all(Array.from({ length: count }, () => startWorker(parallel))),
    async close() {
      await Promise.all(workers.map(({ child }) => end(child, 'SIGKILL')));
      for (const { project } of workers) project.remove();
      rmSync(origin, { recursive: true, force: true });
    },
  };
}
