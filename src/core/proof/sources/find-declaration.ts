import { groupBy, unique } from '../../collections.ts';
import { folderOf } from '../../file-names.ts';
import { fullNameOf, functionOf, type TestResult } from '../test-result.ts';
import type { Declaration } from './declaration.ts';
import { languageOf } from './language.ts';

/** The tree that a run was made on. */
export interface TestTree {
  texts: ReadonlyMap<string, string>;
  declaredIn(path: string): Declaration[];
}

/** Returns a finder of the declarations in these files that best fit a result. */
export function declarationFinder(files: string[], tree: TestTree): (result: TestResult) => Declaration[] {
  const declarations = files.flatMap((file) => tree.declaredIn(file));
  const byName = groupBy(
    declarations.flatMap((declaration) =>
      unique([declaration.name, ...declaration.titles.slice(-1)]).map((name) => ({ name, declaration })),
    ),
    ({ name }) => name.trim(),
  );
  const named = (name: string) => (byName.get(name.trim()) ?? []).map(({ declaration }) => declaration);
  const byFullName = groupBy(declarations, fullNameOf);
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
      () => byFullName.get(fullNameOf(result)) ?? [],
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
