import { spawnSync } from 'node:child_process';
import { rowFromProc } from './table.ts';

/** A process id with its start time, since ids are reused. */
export interface ProcessIdentity {
  pid: number;
  started: string;
}

export function identify(pid: number): ProcessIdentity | null {
  const started = process.platform === 'linux' ? rowFromProc(pid)?.started?.toString() : startFromPs(pid);
  return started ? { pid, started } : null;
}

export const isAlive = ({ pid, started }: ProcessIdentity): boolean => identify(pid)?.started === started;

function startFromPs(pid: number): string | undefined {
  const { stdout } = spawnSync('/bin/ps', ['-o', 'stat=,lstart=', '-p', String(pid)], { encoding: 'utf8', env: {} });
  return /^[^Z\s]\S*\s+(.+)/.exec(stdout.trim())?.[1];
}
