import { createReadStream, rmSync, statSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { globSync, isDynamicPattern } from 'tinyglobby';
import type { TestResult } from '../../core/proof/test-result.ts';
import { redact } from '../../core/redact.ts';
import { isWithin, makeFolders, realPath, requireInRepository } from '../paths.ts';
import { toTestResult } from './dialects.ts';
import { parseJunit } from './junit.ts';
import { fileLocator } from './locate.ts';

export interface Report {
  /** With a problem, those of the files that could be read. */
  tests: TestResult[];
  problem: { kind: 'missing' | 'empty' | 'cut_off'; cause: string } | null;
}

const LARGEST_REPORT_BYTES = 256 * 1024 * 1024;

/** Links are not followed: a report is a file that this run wrote inside the checkout. */
function findReports(dir: string, pattern: string): string[] {
  const ignore = ['.git', ...(pattern.includes('node_modules') ? [] : ['**/node_modules'])];
  const isFolder = statSync(join(dir, pattern, '.'), { throwIfNoEntry: false })?.isDirectory();
  return globSync(isFolder ? posix.join(pattern, '**/*.xml') : pattern, {
    cwd: dir,
    dot: true,
    ignore,
    followSymbolicLinks: false,
  })
    .filter((path) => isWithin(dir, realPath(join(dir, path)) ?? '/'))
    .sort();
}

/** A report that was committed, or that `setup` wrote, is no evidence. */
export function clearReports(dir: string, pattern: string): void {
  requireInRepository(pattern, "A check's `report` in surety.yaml");
  for (const path of findReports(dir, pattern)) rmSync(join(dir, path));
  if (isDynamicPattern(pattern)) return;
  // node:test does not make the folder of its report.
  makeFolders(dir, dirname(pattern));
  if (pattern.endsWith('.xml')) rmSync(join(dir, pattern), { force: true, recursive: true });
}

export async function readReports(
  { dir, listing }: { dir: string; listing: ReadonlyMap<string, string> },
  pattern: string,
  secrets: readonly string[],
): Promise<Report> {
  const paths = findReports(dir, pattern);
  if (paths.length === 0) return { tests: [], problem: { kind: 'missing', cause: `The check wrote no ${pattern}.` } };

  const locator = fileLocator(listing.keys());
  const tidy = (text: string) =>
    redact(stripVTControlCharacters(text), secrets).replaceAll(`file://${dir}/`, '').replaceAll(`${dir}/`, '');
  const report: Report = { tests: [], problem: null };
  for (const path of paths) {
    const { size } = statSync(join(dir, path));
    const tooLarge = size > LARGEST_REPORT_BYTES;
    const cases = tooLarge ? null : await parseJunit(createReadStream(join(dir, path), 'utf8'));
    if (size === 0) report.problem ??= { kind: 'empty', cause: `The report ${path} is empty.` };
    else if (!cases) {
      const fault = tooLarge ? 'is larger than 256 MB' : 'is cut off, or is not XML';
      report.problem = { kind: 'cut_off', cause: `The report ${path} ${fault}.` };
    }
    const locate = locator(path, []);
    for (const raw of cases ?? []) {
      const failure = raw.failure && {
        ...raw.failure,
        message: tidy(raw.failure.message),
        detail: tidy(raw.failure.detail).trim(),
      };
      const file = raw.file && tidy(raw.file);
      const named = { name: tidy(raw.name), className: tidy(raw.className), suites: raw.suites.map(tidy) };
      report.tests.push(toTestResult({ ...raw, ...named, file, ...(failure && { failure }) }, locate));
    }
  }
  if (report.tests.length === 0) report.problem ??= { kind: 'empty', cause: `The report ${pattern} lists no tests.` };
  return report;
}
