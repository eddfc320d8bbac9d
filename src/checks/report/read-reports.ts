import { createReadStream, existsSync, rmSync, statSync } from 'node:fs';
import { dirname, extname, join, posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { globSync, isDynamicPattern } from 'tinyglobby';
import type { TestResult } from '../../core/proof/test-result.ts';
import { redact } from '../../core/redact.ts';
import { readText } from '../../store/files.ts';
import { isWithin, makeFolders, realPath, requireInRepository } from '../paths.ts';
import { toTestResults } from './dialects.ts';
import { skipFalsePasses } from './false-passes.ts';
import { parseGoJson } from './go-json.ts';
import { parseJestJson } from './jest-json.ts';
import { parseJunit } from './junit.ts';
import { fileLocator, type Locate } from './locate.ts';
import { explainSilentFailures } from './silent-failures.ts';

export interface Report {
  /** With a problem, those of the files that could be read. */
  tests: TestResult[];
  problem: { kind: 'missing' | 'empty' | 'cut_off'; cause: string } | null;
}

const LARGEST_REPORT_BYTES = 256 * 1024 * 1024;
const FORMATS: Record<string, string> = { '.json': 'from `jest --json`', '.jsonl': 'from `go test -json`' };

/** Links are not followed: a report is a file that this run wrote inside the checkout. */
function findReports(dir: string, pattern: string): string[] {
  const ignore = ['.git', ...(pattern.includes('node_modules') ? [] : ['**/node_modules'])];
  const isFolder = existsSync(join(dir, pattern, '/'));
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
  if (/\.(xml|jsonl?)$/.test(pattern)) rmSync(join(dir, pattern), { force: true, recursive: true });
}

export async function readReports(
  { dir, listing }: { dir: string; listing: ReadonlyMap<string, string> },
  pattern: string,
  secrets: readonly string[],
): Promise<Report> {
  const paths = findReports(dir, pattern);
  if (paths.length === 0) return { tests: [], problem: { kind: 'missing', cause: `The check wrote no ${pattern}.` } };

  const locator = fileLocator(dir, listing.keys());
  const report: Report = { tests: [], problem: null };
  for (const path of paths) {
    const { size } = statSync(join(dir, path));
    const tooLarge = size > LARGEST_REPORT_BYTES;
    const tests = tooLarge ? null : await readReport(dir, path, locator(path));
    if (size === 0) report.problem ??= { kind: 'empty', cause: `The report ${path} is empty.` };
    else if (!tests) {
      const fault = tooLarge
        ? 'is larger than 256 MB'
        : `is cut off, or is not ${FORMATS[extname(path)] ?? 'JUnit XML'}`;
      report.problem = { kind: 'cut_off', cause: `The report ${path} ${fault}.` };
    }
    for (const test of tests ?? []) report.tests.push(tidied(test, dir, secrets));
  }
  if (report.tests.length === 0) report.problem ??= { kind: 'empty', cause: `The report ${pattern} lists no tests.` };
  return report;
}

async function readReport(dir: string, path: string, locate: Locate): Promise<TestResult[] | null> {
  const file = join(dir, path);
  if (path.endsWith('.json')) return parseJestJson(readText(file) ?? '', locate);
  const cases = path.endsWith('.jsonl')
    ? parseGoJson(readText(file) ?? '')
    : await parseJunit(createReadStream(file, 'utf8'));
  if (!cases) return null;
  const tests = toTestResults(cases, locate);
  if (/^(jest|vitest) tests$/.test(cases[0]?.producer ?? '')) skipFalsePasses(dir, tests);
  explainSilentFailures(tests);
  return tests;
}

/** Without secrets and colours, and the same in whichever checkout it ran. */
function tidied(test: TestResult, dir: string, secrets: readonly string[]): TestResult {
  const prefixes = [`${pathToFileURL(dir)}/`, `${dir}/`];
  const tidy = (text: string) =>
    redact(
      prefixes.reduce((rest, prefix) => rest.replaceAll(prefix, ''), stripVTControlCharacters(text)),
      secrets,
    );
  const { name, suites, className, failure } = test;
  return {
    ...test,
    name: tidy(name),
    suites: suites.map(tidy),
    className: tidy(className),
    ...(failure && { failure: { ...failure, message: tidy(failure.message), detail: tidy(failure.detail).trim() } }),
  };
}
