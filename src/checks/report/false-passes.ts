import { join } from 'node:path';
import { groupBy } from '../../core/collections.ts';
import type { TestResult } from '../../core/proof/test-result.ts';
import { readText } from '../../store/files.ts';

const MARKED = /^[ \t]*(?:test|it)(?:\.\w+)?\.(todo|failing|fails)\(\s*(['"`])(.+?)\2/gm;

/** jest-junit writes a todo as a pass, and it and Vitest do so for an expected failure. Only the source tells. */
export function skipFalsePasses(dir: string, tests: TestResult[]): void {
  for (const [file, inFile] of groupBy(tests, (test) => test.file)) {
    if (!file || !/\.[cm]?[jt]sx?$/.test(file)) continue;
    for (const [, mark, , title = ''] of (readText(join(dir, file)) ?? '').matchAll(MARKED)) {
      const named = inFile.filter(
        ({ name, suites }) => name === title || (suites.length === 0 && name.endsWith(` ${title}`)),
      );
      // A real test may have the same title, so one mark accounts for one test: the likeliest, by time and by name.
      const fits = named.filter(({ seconds }) => mark !== 'todo' || !seconds);
      const [test] = fits.sort((a, b) => a.name.length - b.name.length).filter(({ status }) => status === 'passed');
      const isAccountedFor =
        mark === 'todo' && fits.some((other) => other.status === 'skipped' && other.name === title);
      if (test && !isAccountedFor) test.status = 'skipped';
    }
  }
}
