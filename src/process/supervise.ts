import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { identify } from './identity.ts';

export interface Supervision {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Where the process is recorded while it runs, so that `endOrphan` finds it after a crash. */
  pidFile?: string;
  onSpawn?: (pid: number) => void;
  /** Output is handed over as it comes and never kept. */
  onOutput?: (chunk: Buffer, stream: 'stdout' | 'stderr') => void;
}

export interface Ending {
  reason: 'exited' | 'timed_out' | 'aborted';
  /** Null when a signal ended it. */
  exitCode: number | null;
}

const GRACE_MS = 2000;
/** The program starts only once a line arrives, so a crash can never leave it running but unrecorded. */
const START_GATE = 'read -r _ && exec "$@"';

export const shellCommand = (command: string): string[] => ['/bin/sh', '-c', command];

/** Runs a program in a process group of its own. Nothing of that group outlives the call. */
export async function supervise(job: Supervision): Promise<Ending> {
  if (job.pidFile) await endOrphan(job.pidFile);
  if (job.signal?.aborted) return { reason: 'aborted', exitCode: null };

  const child = spawn('/bin/sh', ['-c', START_GATE, 'sh', ...job.argv], { cwd: job.cwd, env: job.env, detached: true });
  const closed = new Promise((resolve) => child.on('close', resolve));
  await once(child, 'spawn');
  const pid = child.pid as number;

  let reason: Ending['reason'] = 'exited';
  const end = (why: Ending['reason']) => {
    reason = why;
    void endGroup(pid);
  };
  const abort = () => end('aborted');
  const timer = setTimeout(() => end('timed_out'), job.timeoutMs);
  job.signal?.addEventListener('abort', abort);
  if (job.signal?.aborted) abort();
  try {
    if (job.pidFile) {
      mkdirSync(dirname(job.pidFile), { recursive: true });
      writeFileSync(job.pidFile, `${pid} ${identify(pid)?.started}`);
    }
    job.onSpawn?.(pid);
    child.stdout.on('data', (chunk) => job.onOutput?.(chunk, 'stdout'));
    child.stderr.on('data', (chunk) => job.onOutput?.(chunk, 'stderr'));
    // A program is free to exit without reading its input.
    child.stdin.on('error', () => {}).end(`\n${job.input ?? ''}`);
    const [exitCode] = await once(child, 'exit');
    return { reason, exitCode };
  } finally {
    clearTimeout(timer);
    job.signal?.removeEventListener('abort', abort);
    await endGroup(pid);
    // A daemon that left the group may hold the pipes open for ever.
    await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
    child.stdout.destroy();
    child.stderr.destroy();
    if (job.pidFile) rmSync(job.pidFile, { force: true });
  }
}

/** Ends the process group that a crashed Surety left behind, if there is one. */
export async function endOrphan(pidFile: string): Promise<void> {
  if (!existsSync(pidFile)) return;
  const [, pid, started] = /^(\d+) (.+)/.exec(readFileSync(pidFile, 'utf8')) ?? [];
  // An id is not given out again while its group has members, so a group without its leader is still ours.
  if (pid && (identify(Number(pid))?.started ?? started) === started) await endGroup(Number(pid));
  rmSync(pidFile, { force: true });
}

async function endGroup(pid: number): Promise<void> {
  if (!signalGroup(pid, 'SIGTERM')) return;
  for (let waited = 0; waited < GRACE_MS && identify(pid); waited += 10) await sleep(10);
  signalGroup(pid, 'SIGKILL');
}

function signalGroup(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(-pid, signal);
  } catch {
    return false;
  }
}
