import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Agent } from '../core/config/config.ts';
import { findProgram } from '../process/find-program.ts';

const SHELL_WORDS = new Set(
  `. : alias case cd command echo eval exec exit export false for if kill printf pwd read set test time trap true
   type ulimit umask unset until wait while source`.split(/\s+/),
);

const SCREEN_READER = /^(\/usr)?\/bin\/orca$/;

/** On Linux the system's `orca` is GNOME's screen reader, so Orca is `orca-ide` there outside its own terminals. */
export function orcaProgram(): string {
  if (process.env.ORCA_CLI_COMMAND) return process.env.ORCA_CLI_COMMAND;
  const plain = findProgram('orca');
  return process.platform !== 'linux' || (plain && !SCREEN_READER.test(plain)) ? 'orca' : 'orca-ide';
}

/** The program that the agent plainly needs and that is not there. Starts no process. */
export function findMissingProgram({ executor, run = '' }: Agent, cwd: string): string | undefined {
  const named = executor === 'orca' ? orcaProgram() : executor;
  const program = executor === 'command' ? /^[\w./+@-]+(?=\s|$)/.exec(run)?.[0] : named;
  if (!program || SHELL_WORDS.has(program)) return undefined;
  const found = program.includes('/') ? existsSync(resolve(cwd, program)) : findProgram(program);
  return found ? undefined : program;
}
