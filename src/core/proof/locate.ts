import { groupBy, unique } from '../collections.ts';
import type { Declaration } from './sources/declaration.ts';
import { fileNameOf, folderOf, languageOf } from './sources/language.ts';
import type { TestResult } from './test-result.ts';

/** A result, placed in the sources. */
export interface Test extends TestResult {
  check: string;
  /** The same in every run. */
  key: string;
  declaration: Declaration | null;
  /** It is no test: the runner reports a file or package that did not load, or had no tests. */
  standsForFile: boolean;
}

/** The tree that a run was made on. */
export interface TestTree {
  texts: ReadonlyMap<string, string>;
  declaredIn(path: string): Declaration[];
}

export const fullNameOf = ({ suites, name }: Pick<Test, 'suites' | 'name'>): string => [...suites, name].join(' > ');

/** The function behind `test_x[1]`, `x(int)[1]`, `TestX/case` or `tests::x`. */
export const functionOf = (name: string): string => /^(?:\w+::)*([\p{L}\p{N}_$]+)(?=$|[[(/])/u.exec(name)?.[1] ?? name;

/** Finds each result's file and declaration. `files` are those that a focused run was given. */
export function locateTests(check: string, results: TestResult[], tree: TestTree, files?: readonly string[]): Test[] {
  const isFileEntry = (result: TestResult) => standsForFile(result, tree);
  const unloaded = new Set(results.filter(isFileEntry).map(({ file }) => file));
  const finders = new Map<string | null, ReturnType<typeof declarationFinder>>();
  const finderFor = (file: string | null) => {
    const searched = () =>
      file ? [file] : [...(files ?? tree.texts.keys())].filter((path) => !unloaded.has(path)).sort();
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

  const seen = new Map<string, number>();
  return results.map((result) => {
    const declaration = placed.get(result) ?? null;
    const file = result.file ?? declaration?.file ?? null;
    const identity = [check, file ?? result.className, fullNameOf(result)].join('\0');
    seen.set(identity, (seen.get(identity) ?? 0) + 1);
    return {
      ...result,
      check,
      file,
      declaration,
      key: `${identity}\0${seen.get(identity)}`,
      standsForFile: !placed.has(result),
    };
  });
}

function standsForFile({ name, className, file, failure }: TestResult, { texts }: TestTree): boolean {
  if (name === 'TestMain' || /^(collection failure|collection skipped)$/.test(failure?.message ?? '')) return true;
  if (file === null) return texts.has(name);
  return className === '' ? file.endsWith(`${name.replaceAll('.', '/')}.py`) : fileNameOf(name) === fileNameOf(file);
}

function declarationFinder(files: string[], tree: TestTree): (result: TestResult) => Declaration[] {
  const declarations = files.flatMap((file) => tree.declaredIn(file));
  const byName = groupBy(
    declarations.flatMap((declaration) =>
      unique([declaration.name, ...declaration.titles.slice(-1)]).map((name) => ({ name, declaration })),
    ),
    ({ name }) => name.trim(),
  );
  const named = (name: string) => (byName.get(name.trim()) ?? []).map(({ declaration }) => declaration);
  // Jest joins the names of suites and test.
  const byJoinedName = groupBy(declarations, ({ suites, name }) => [...suites, name].join(' '));
  const templates = groupBy(declarations.filter(({ computed }) => computed).map(templateOf), ({ word }) => word);

  function computedAs({ name }: TestResult): Declaration[] {
    const fits = unique(['', ...name.split(/[^\p{L}\p{N}]+/u)])
      .flatMap((word) => templates.get(word) ?? [])
      .filter(({ parts }) => parts.every((part) => name.includes(part)));
    const closest = Math.max(...fits.map(({ length }) => length));
    const found = fits.filter(({ length }) => length === closest).map(({ declaration }) => declaration);
    // A name that comes whole from a table is somewhere in its file.
    return prefer(found, ({ file }) => tree.texts.get(file)?.includes(name) ?? false);
  }

  return (result) => {
    const { name, className, suites } = result;
    const outsideScripts = ({ file }: Declaration) => languageOf(file) !== 'script';
    const searches = [
      () => (className === 'test' ? named(name).filter((each) => !outsideScripts(each)) : named(name)),
      () => byJoinedName.get(name) ?? [],
      () => (className === 'test' ? [] : named(functionOf(name)).filter(outsideScripts)),
      () => (result.file || className === 'test' ? computedAs(result) : []),
    ];
    let found: Declaration[] = [];
    for (const search of searches) if (found.length === 0) found = search();
    found = prefer(found, (each) => each.suites.join('\0') === suites.join('\0'));
    found = prefer(found, (each) => each.suites.length === suites.length);
    return longestFolderIn(className, found);
  };
}

function prefer<T>(items: T[], isBetter: (item: T) => boolean): T[] {
  const better = items.length > 1 ? items.filter(isBetter) : items;
  return better.length > 0 ? better : items;
}

/** Go reports the import path of a test's package, which ends as its folder does. */
function longestFolderIn(importPath: string, found: Declaration[]): Declaration[] {
  const steps = importPath.split('/').reverse();
  const score = ({ file }: Declaration) => {
    const folders = folderOf(file).split('/').filter(Boolean).reverse();
    const shared = folders.findIndex((folder, index) => folder !== steps[index]);
    return shared === -1 ? folders.length + 0.5 : shared;
  };
  if (!found.every(({ file }) => file.endsWith('.go'))) return found;
  const best = Math.max(...found.map(score));
  return found.filter((each) => score(each) === best);
}

/** The fixed parts of a computed name, and one whole word of them to look it up by. */
function templateOf(declaration: Declaration) {
  const { name } = declaration;
  const isTemplate = /\$\{|%[\w#]|\$\w/.test(name);
  const parts = isTemplate
    ? name.split(/\$\{[^}]*\}|%[\w#]|\$[\w.]+/)
    : [...name.matchAll(/(['"])(.*?)\1/g)].map(([, , part = '']) => part);
  const words = parts.flatMap((part) => part.split(/[^\p{L}\p{N}]+/u).slice(1, -1));
  const word = words.reduce((longest, each) => (each.length > longest.length ? each : longest), '');
  return { declaration, parts, word, length: parts.join('').length };
}
