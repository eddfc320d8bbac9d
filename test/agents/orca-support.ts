import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../support/project.ts';

/** Puts the stand-in on the PATH, as in one of Orca's terminals. The worker has `prompt`, `answer` and `print`. */
export function installOrca(project: Project, worker: string) {
  const standIn = JSON.stringify(join(import.meta.dirname, 'orca-stand-in.cjs'));
  const name = process.platform === 'linux' ? 'orca-ide' : 'orca';
  writeFileSync(join(project.bin, name), `#!${process.execPath}\nrequire(${standIn});`, { mode: 0o755 });
  Object.assign(project.env, { ORCA_TERMINAL_HANDLE: 'term_1', ORCA_WORKER: join(project.top, 'worker.cjs') });
  writeFileSync(
    project.env.ORCA_WORKER,
    `const fs = require('node:fs');
     const [, promptFile, resultFile] = /Do what (.+) says.\\nWrite your answer to (.+) and/.exec(fs.readFileSync(0, 'utf8'));
     const prompt = fs.readFileSync(promptFile, 'utf8');
     const answer = (value) => fs.writeFileSync(resultFile, JSON.stringify(value));
     const print = (block) => fs.writeSync(1, JSON.stringify(block) + '\\n');
     const hang = () => setTimeout(() => {}, 120_000);
     ${worker}`,
  );
  /** The arguments of each call of this command. */
  return (command: string): string[][] =>
    readFileSync(join(project.home, 'orca-calls'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .filter(([name]) => name === command);
}
