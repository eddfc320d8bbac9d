import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { identify } from './identity.ts';
import { release } from './release.ts';
import { generationsBelow, listProcesses, startedWith } from './table.ts';

export interface Supervision {
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Where the process is recorded while it runs, so that `endOrphan` finds it after a crash. */
  pidFile?: string;
  /** Also after a normal exit, ends what the program put in groups of their own. A timeout or abort always does. */
  endDaemons?: boolean;
  /** How a timeout or abort asks the program to end, before it is killed. SIGTERM by default. */
  stopSignal?: NodeJS.Signals;
  onSpawn?: (pid: number) => void;
  /** Output is handed over as it comes. A chunk may be emptied when the call returns, so copy what must be kept. */
  onOutput?: (chunk: Buffer, stream: 'stdout' | 'stderr') => void;
}

export interface Ending {
  reason: 'exited' | 'timed_out' | 'aborted';
  /** Null when a signal ended it. */
  exitCode: number | null;
}

const GRACE_MS = 2000;
/**
 * The program starts only once its record arrives, so a crash can never leave it running but unrecorded.
 * Descendants inherit the record, which gives them away after they have lost their parent.
 */
const START_GATE = 'read -r SURETY_JOB && export SURETY_JOB && exec "$@"';

export const shellCommand = (command: string): string[] => ['/bin/sh', '-c', command];

/** Runs a program in a process group of its own. Nothing of that group outlives the call. */
export async function supervise(job: Supervision): Promise<Ending> {
  if (job.pidFile) await endOrphan(job.pidFile);
  if (job.signal?.aborted) return { reason: 'aborted', exitCode: null };

  const child = spawn('/bin/sh', ['-c', START_GATE, 'sh', ...job.argv], { cwd: job.cwd, env: job.env, detached: true });
  const closed = new Promise((resolve) => child.on('close', resolve));
  await once(child, 'spawn');
  const pid = child.pid as number;
  const record = `${pid} ${identify(pid)?.started}`;

  let reason: Ending['reason'] = 'exited';
  let ending: Promise<void> | undefined;
  const end = (why: Ending['reason']) => {
    if (ending) return;
    reason = why;
    ending = endGroups(groupsOfJob(pid, record), job.stopSignal);
  };
  const abort = () => end('aborted');
  const timer = setTimeout(() => end('timed_out'), job.timeoutMs);
  job.signal?.addEventListener('abort', abort);
  if (job.signal?.aborted) abort();
  try {
    if (job.pidFile) {
      mkdirSync(dirname(job.pidFile), { recursive: true });
      writeFileSync(job.pidFile, record);
    }
    job.onSpawn?.(pid);
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].on('data', (chunk) => {
        job.onOutput?.(chunk, stream);
        release(chunk);
      });
    }
    // A program is free to exit without reading its input.
    child.stdin.on('error', () => {}).end(`${record}\n${job.input ?? ''}`);
    const [exitCode] = await once(child, 'exit');
    return { reason, exitCode };
  } finally {
    clearTimeout(timer);
    job.signal?.removeEventListener('abort', abort);
    await ending;
    await endGroups(ending || job.endDaemons ? groupsOfJob(pid, record) : [pid]);
    // A daemon that left the group may hold the pipes open for ever.
    await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
    child.stdout.destroy();
    child.stderr.destroy();
    if (job.pidFile) rmSync(job.pidFile, { force: true });
  }
}

/** Ends the processes that a crashed Surety left behind, if there are any. */
export async function endOrphan(pidFile: string): Promise<void> {
  if (!existsSync(pidFile)) return;
  const [record, pid, started] = /^(\d+) (.+)/.exec(readFileSync(pidFile, 'utf8')) ?? [];
  // An id is not given out again while its group has members, so a group without its leader is still ours.
  if (record && (identify(Number(pid))?.started ?? started) === started) {
    await endGroups(groupsOfJob(Number(pid), record));
  }
  rmSync(pidFile, { force: true });
}

/** The job's own group, and those that its descendants made. */
function groupsOfJob(leader: number, record: string): number[] {
  const table = listProcesses();
  const since = Number(record.split(' ')[1]);
  const members = table.filter(
    ({ pid, group, started = -1 }) =>
      group === leader || (started >= since && startedWith(pid, `SURETY_JOB=${record}`)),
  );
  const memberPids = members.map(({ pid }) => pid);
  const family = [...members, ...generationsBelow(memberPids, table).flat()];
  return [...new Set(family.map(({ group }) => group))];
}

async function endGroups(groups: number[], signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
  const living = groups.filter((group) => signalGroup(group, signal));
  const hasMembers = () => living.length > 0 && listProcesses().some(({ group }) => living.includes(group));
  const deadline = performance.now() + GRACE_MS;
  for (let pause = 1; hasMembers() && performance.now() < deadline; pause = Math.min(2 * pause, 50)) await sleep(pause);
  for (const group of living) signalGroup(group, 'SIGKILL');
}

function signalGroup(group: number, signal: NodeJS.Signals): boolean {
  try {
    // To kill(2), groups 0 and 1 mean the caller's own and everybody's.
    return group > 1 && process.kill(-group, signal);
  } catch {
    return false;
  }
}
