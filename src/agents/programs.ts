import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Agent } from '../core/config/config.ts';
import { findProgram } from '../process/find-program.ts';

const SHELL_WORDS = new Set(
  `. : alias case cd command echo eval exec exit export false for if kill printf pwd read set test time trap true
   type ulimit umask unset until wait while source`.split(/\s+/),
);

/** On Linux `orca` is GNOME's screen reader, so Orca installs under another name there. */
const ORCA = process.platform === 'linux' ? 'orca-ide' : 'orca';

export const programOf = (executor: 'claude' | 'codex' | 'orca'): string => (executor === 'orca' ? ORCA : executor);

/** The program that the agent plainly needs and that is not there. Starts no process. */
export function findMissingProgram({ executor, run = '' }: Agent, cwd: string): string | undefined {
  const program = executor === 'command' ? /^[\w./+@-]+(?=\s|$)/.exec(run)?.[0] : programOf(executor);
  if (!program || SHELL_WORDS.has(program)) return undefined;
  const found = program.includes('/') ? existsSync(resolve(cwd, program)) : findProgram(program);
  return found ? undefined : program;
}
