import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { hollowChange } from '../../src/hollow/hollow.ts';

export type Files = Record<string, string>;

export interface Trial {
  before?: Files;
  /** The whole tree at head. */
  after: Files;
  /** Code that the checks share. */
  setup?: string;
  /** Checks that need the change: each must fail by its own expectation in one of the two trees. */
  real: string[];
  /** Checks that do not: each must pass in both. */
  weak: string[];
}

/** Runs the checks in a folder and prints a line for each: `passed`, `objected`, or why it crashed. */
export type Runner = (folder: Folder, setup: string, checks: string[]) => string;

interface Folder {
  write(files: Files): void;
  run(program: string, ...args: string[]): string;
}

export const changesOf = (before: Files, after: Files) =>
  [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .map((path) => ({ path, before: before[path] ?? null, after: after[path] ?? null }))
    .filter((change) => change.before !== change.after);

/** As a Windows editor saves it. */
export const withBomAndCrlf = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;

export async function expectVerdicts(runner: Runner, { before = {}, after, setup = '', real, weak }: Trial) {
  const checks = [...real, ...weak];
  const hollowing = await hollowChange(changesOf(before, after));
  const [head, hollow, twist] = [[], hollowing.hollow, hollowing.twist].map((rewritten) =>
    inFolder({ ...after, ...Object.fromEntries(rewritten) }, (folder) => runner(folder, setup, checks).split(/\r?\n/)),
  );
  const verdictOf = (index: number) => {
    const outcomes = [hollow[index], twist[index]];
    if (head[index] !== 'passed') return `at head: ${head[index]}`;
    if (outcomes.includes('objected')) return real.includes(checks[index]) ? 'real' : outcomes.join();
    return outcomes.every((outcome) => outcome === 'passed') ? 'weak' : outcomes.join();
  };
  expect(Object.fromEntries(checks.map((check, index) => [check, verdictOf(index)]))).toEqual(
    Object.fromEntries(checks.map((check) => [check, real.includes(check) ? 'real' : 'weak'])),
  );
}

function inFolder<T>(files: Files, use: (folder: Folder) => T): T {
  const root = mkdtempSync(join(tmpdir(), 'hollow-'));
  const env = { PATH: process.env.PATH, HOME: root, GOCACHE: join(tmpdir(), 'go-cache'), GOTOOLCHAIN: 'local' };
  const folder: Folder = {
    write(added) {
      for (const [path, text] of Object.entries(added)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), text);
      }
    },
    run(program, ...args) {
      const { status, stdout, stderr } = spawnSync(program, args, {
        cwd: root,
        env,
        encoding: 'utf8',
        timeout: 150_000,
      });
      if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${stdout}${stderr}`);
      return stdout;
    },
  };
  try {
    folder.write(files);
    return use(folder);
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  }
}
