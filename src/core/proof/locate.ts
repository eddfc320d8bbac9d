import { groupBy, unique } from '../collections.ts';
import { fileNameOf } from '../file-names.ts';
import type { Declaration } from './sources/declaration.ts';
import { declarationFinder, type TestTree } from './sources/find-declaration.ts';
import { languageOf } from './sources/language.ts';
import { fullNameOf, type TestResult } from './test-result.ts';

/** A result, placed in the sources. */
export interface Test extends TestResult {
  check: string;
  /** The same in every run. */
  key: string;
  declaration: Declaration | null;
  /** It is no test: the runner reports a file, package or suite that did not load, or had no tests. */
  standsForFile: boolean;
}

/** Finds each result's file and declaration. `files` are those that a focused run was given. */
export function locateTests(check: string, results: TestResult[], tree: TestTree, files?: readonly string[]): Test[] {
  // Go runs whole packages, whichever of their files it was given.
  const given = files && new Set(files);
  const paths = [...tree.texts.keys()].filter((path) => !given || given.has(path) || path.endsWith('.go'));
  const isFileEntry = (result: TestResult) => standsForFile(result, tree);
  const unloaded = new Set(results.filter(isFileEntry).map(({ file }) => file));
  const finders = new Map<string | null, ReturnType<typeof declarationFinder>>();
  const finderFor = (file: string | null) => {
    const searched = () => (file ? [file] : paths.filter((path) => !unloaded.has(path)).sort());
    const finder = finders.get(file) ?? declarationFinder(searched(), tree);
    finders.set(file, finder);
    return finder;
  };

  const placed = new Map<TestResult, Declaration | null>();
  const tests = results.filter((result) => !isFileEntry(result));
  for (const namesakes of groupBy(tests, (test) => [test.file, test.className, fullNameOf(test)].join('\0')).values()) {
    const [first] = namesakes as [TestResult];
    const found = finderFor(first.file)(first);
    const inOneFile = unique(found.map(({ file }) => file)).length === 1;
    // Runners report files in order, so namesakes pair off with their declarations.
    for (const [index, result] of namesakes.entries()) {
      placed.set(result, (found.length === namesakes.length ? found[index] : inOneFile ? found[0] : null) ?? null);
    }
  }

  const quoting = fileQuoting(tree, paths);
  const seen = new Map<string, number>();
  return results.map((result) => {
    const declaration = placed.get(result) ?? null;
    const file = result.file ?? declaration?.file ?? (placed.has(result) ? quoting(result) : null);
    const identity = [check, file ?? result.className, fullNameOf(result)].join('\0');
    seen.set(identity, (seen.get(identity) ?? 0) + 1);
    return {
      ...result,
      check,
      file,
      declaration,
      key: `${identity}\0${seen.get(identity)}`,
      standsForFile: !placed.has(result) || (!declaration && isSuiteIn(tree.texts.get(file ?? ''), result.name)),
    };
  });
}

/** node:test reports a suite with no tests as a test that passed. */
const isSuiteIn = (text: string | undefined, name: string) =>
  [...(text ?? '').matchAll(/\b(?:describe|suite)\(\s*(['"`])(.+?)\1/g)].some(([, , suite]) => suite === name);

/** For a test that is declared in some way of its own: the one file that has its name, or a suite's, as a string. */
function fileQuoting({ texts }: TestTree, files: string[]) {
  const stringsOf = (file: string) =>
    unique([...(texts.get(file) ?? '').matchAll(/(['"`])(.+?)\1/g)].map(([, , text]) => text));
  let index: Map<string | undefined, { file: string }[]> | undefined;
  return ({ name, suites }: TestResult): string | null => {
    index ??= groupBy(
      files.filter(languageOf).flatMap((file) => stringsOf(file).map((text) => ({ file, text }))),
      ({ text }) => text,
    );
    return [name, ...suites].map((each) => index?.get(each)).find((found) => found?.length === 1)?.[0]?.file ?? null;
  };
}

function standsForFile({ name, className, file, failure }: TestResult, { texts }: TestTree): boolean {
  if (name === 'TestMain' || /^(collection failure|collection skipped)$/.test(failure?.message ?? '')) return true;
  if (file === null) return texts.has(name);
  return className === '' ? file.endsWith(`${name.replaceAll('.', '/')}.py`) : fileNameOf(name) === fileNameOf(file);
}
