import { fileNameOf, folderOf } from '../../file-names.ts';
import type { Declaration } from '../sources/declaration.ts';
import { declaredTests } from '../sources/declared-tests.ts';
import { stemOf } from '../sources/language.ts';
import { phraseFinder, tokensOf } from './tokens.ts';

/** Another feature's spec, whose ids may be the same as this one's. */
export interface OtherSpec {
  feature: string;
  path: string;
}

/** The base's history of some specs and test files, oldest commit first: the text that each commit added to each. */
export type History = Map<string, string>[];

const NAMED_BY_FOLDER = /\/(spec|requirements)\.md$/;
const NO_SPEC = /^(plan|design|tasks|research|proposal|index|[A-Z_]+)\.md$/;

export function otherSpecsAmong(paths: readonly string[], specPath: string, featureId: string): OtherSpec[] {
  const isSibling = (path: string) =>
    path.endsWith('.md') && folderOf(path) === folderOf(specPath) && !NO_SPEC.test(fileNameOf(path));
  const hasSiblings = !NAMED_BY_FOLDER.test(specPath);
  return paths
    .filter((path) => path !== specPath && (NAMED_BY_FOLDER.test(path) || (hasSiblings && isSibling(path))))
    .map((path) => ({ path, feature: NAMED_BY_FOLDER.test(path) ? fileNameOf(folderOf(path)) : stemOf(path) }))
    .filter(({ feature }) => feature !== featureId);
}

export function isNamedFor(file: string, feature: string): boolean {
  return phraseFinder([[feature.replace(/^\d+-/, ''), feature]])(tokensOf(file)).length > 0;
}

/** Tells in which commit a test or a spec first appeared. Null when the history does not show. */
export function datesIn(history: History) {
  const dates = new Map<string, number>();
  const note = (key: string, date: number) => dates.has(key) || dates.set(key, date);
  history.forEach((added, date) => {
    for (const [path, text] of added) {
      note(path, date);
      for (const { name } of declaredTests(path, text)) note(`${path}\0${name}`, date);
    }
  });
  return {
    ofSpec: (path: string) => dates.get(path) ?? null,
    ofTest: ({ file, name }: Declaration) => dates.get(`${file}\0${name}`) ?? null,
    changedAt: (date: number, path: string) => history[date]?.has(path) ?? false,
  };
}
