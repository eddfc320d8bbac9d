import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, type Project } from '../../test/support/project.ts';

export function timed(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** The median of each measurement, taken in turn so that a slow spell of the machine hits all alike. */
export function inTurn(rounds: number, ...measurements: (() => number)[]): number[] {
  const samples = Array.from({ length: rounds }, () => measurements.map((measure) => measure()));
  return measurements.map((_, index) => median(samples.map((sample) => sample[index])));
}

export const ms = (value: number) => `${Math.round(value)} ms`;
export const times = (value: number) => `${value.toFixed(1)}×`;
export const mib = (value: number) => `${Math.round(value)} MiB`;

/** Runs the built CLI, and fails the benchmark unless it exits as expected. */
export function surety(project: Project, args: string[], { status = 0, nodeOptions = [] as string[] } = {}): string {
  const result = spawnSync(process.execPath, [...nodeOptions, CLI, ...args], {
    cwd: project.root,
    env: project.env,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  if (result.status !== status)
    throw new Error(`surety ${args.join(' ')} exited with ${result.status}:\n${result.stdout}${result.stderr}`);
  return result.stdout;
}

/** The largest peak memory, in MiB, of the Node processes that `work` starts with these options. */
export function peakMemory(folder: string, work: (nodeOptions: string[]) => unknown): number {
  const [probe, record] = [join(folder, 'probe.cjs'), join(folder, 'peaks')];
  // ru_maxrss would start from this process's own size, which a child inherits on Linux.
  const peak = `/VmHWM:\\s*(\\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1]`;
  writeFileSync(
    probe,
    `const fs = require('fs');\nprocess.on('exit', () => fs.appendFileSync(${JSON.stringify(record)}, ${peak} + '\\n'));\n`,
  );
  rmSync(record, { force: true });
  work(['--require', probe]);
  return Math.max(...readFileSync(record, 'utf8').trim().split('\n').map(Number)) / 1024;
}
