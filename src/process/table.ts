import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  /** Opaque. It changes whenever the process uses the processor. */
  cpu: string;
  /** In clock ticks since boot. Only Linux tells. */
  started?: number;
}

/** The living processes. */
export const listProcesses = (): ProcessRow[] => (process.platform === 'linux' ? listFromProc() : listFromPs());

/** The children of these processes, their children, and so on: one list for each generation. */
export function generationsBelow(pids: number[], table: ProcessRow[]): ProcessRow[][] {
  const parents = new Set(pids);
  const rest = table.filter(({ pid }) => !parents.has(pid));
  const children = rest.filter(({ parent }) => parents.has(parent));
  if (children.length === 0) return [];
  const childPids = children.map(({ pid }) => pid);
  return [children, ...generationsBelow(childPids, rest)];
}

/** Whether the process started with this `NAME=value`. Only Linux tells. */
export const startedWith = (pid: number, variable: string): boolean =>
  readProc(pid, 'environ').includes(`${variable}\0`);

/** What Linux says of a process, unless it has ended. */
export function rowFromProc(pid: number): ProcessRow | undefined {
  const stat = readProc(pid, 'stat');
  const [state, parent, group, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!state || state === 'Z') return undefined;
  return {
    pid,
    parent: Number(parent),
    group: Number(group),
    cpu: fields.slice(8, 12).join(),
    started: Number(fields[16]),
  };
}

function listFromProc(): ProcessRow[] {
  const pids = readdirSync('/proc').map(Number).filter(Boolean);
  return pids.flatMap((pid) => rowFromProc(pid) ?? []);
}

function listFromPs(): ProcessRow[] {
  const { stdout } = spawnSync('/bin/ps', ['-axo', 'stat=,pid=,ppid=,pgid=,time='], { encoding: 'utf8', env: {} });
  return stdout.split('\n').flatMap((line) => {
    const [state, pid, parent, group, cpu = ''] = line.trim().split(/\s+/);
    if (!state || state.startsWith('Z')) return [];
    return { pid: Number(pid), parent: Number(parent), group: Number(group), cpu };
  });
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}
