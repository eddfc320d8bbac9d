import { spawn } from 'node:child_process';
import { generationsBelow, listProcesses } from '../../src/process/table.ts';
import { CLI, type Project } from '../support/project.ts';

/** Surety alone; its process group, which has its git children; or all that it started, as in a power cut. */
export const REACHES = ['process', 'group', 'tree'] as const;
export type Reach = (typeof REACHES)[number];

function send(target: number, signal: NodeJS.Signals) {
  try {
    process.kill(target, signal);
  } catch {
    // It has just ended by itself.
  }
}

/** Starts the CLI in a process group of its own, as a shell does. */
export function startJob({ root, env }: Project, ...args: string[]) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd: root, env, detached: true });
  const pid = child.pid as number;
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const done = new Promise<{ status: number | null; output: string }>((resolve) =>
    child.on('close', (status) => resolve({ status, output })),
  );

  function kill(reach: Reach, signal: NodeJS.Signals = 'SIGKILL') {
    if (child.exitCode !== null) return done;
    if (reach === 'tree') {
      send(-pid, 'SIGSTOP');
      for (const below of generationsBelow([pid], listProcesses()).flat()) send(below.pid, signal);
    }
    send(reach === 'process' ? pid : -pid, signal);
    return done;
  }
  return { done, kill };
}
