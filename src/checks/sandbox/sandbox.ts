import { execFile } from 'node:child_process';
import type { Config } from '../../core/config/config.ts';
import { SuretyError } from '../../core/errors.ts';
import { findProgram } from '../../process/find-program.ts';
import { bubblewrap, ISOLATION } from './bubblewrap.ts';
import type { Confined, Confinement } from './policy.ts';
import { seatbelt } from './seatbelt.ts';

export interface Sandbox {
  name: string;
  confine(job: Confinement): Confined;
}

export interface NoSandbox {
  cause: string;
  next: string;
}

const KIND =
  process.platform === 'darwin'
    ? { name: 'Seatbelt', program: 'sandbox-exec', trial: ['-p', '(version 1) (allow default)'], confine: seatbelt }
    : { name: 'bubblewrap', program: 'bwrap', trial: ISOLATION, confine: bubblewrap };

const trials = new Map<string, Promise<Sandbox | NoSandbox>>();

/** Tries the sandbox once, since containers and hardened kernels have the program but refuse what it needs. */
export async function findSandbox(): Promise<Sandbox | NoSandbox> {
  const program = findProgram(KIND.program);
  if (!program) return { cause: `${KIND.program} is not on the PATH`, next: `Install ${KIND.name}.` };
  const trial = trials.get(program) ?? tryOut(program);
  trials.set(program, trial);
  return trial;
}

const tryOut = (program: string) =>
  new Promise<Sandbox | NoSandbox>((resolve) => {
    execFile(program, [...KIND.trial, '/bin/sh', '-c', ':'], { env: {}, timeout: 20_000 }, (error, _, stderr) => {
      if (!error) return resolve({ name: KIND.name, confine: (job) => KIND.confine(program, job) });
      resolve({
        cause: `${KIND.name} cannot start here (${stderr.trim() || 'it gave no reason'})`,
        next: 'Allow unprivileged user namespaces, or run Surety in a container that you can throw away.',
      });
    });
  });

export async function chooseSandbox(setting: Config['sandbox']): Promise<Sandbox | null> {
  if (setting === 'off') return null;
  const found = await findSandbox();
  if ('confine' in found) return found;
  if (setting === 'auto') return null;
  throw new SuretyError('SANDBOX_UNAVAILABLE', `surety.yaml has \`sandbox: required\`, but ${found.cause}.`, {
    next: [found.next, 'Or set `sandbox: auto` to run checks without one.'],
  });
}
