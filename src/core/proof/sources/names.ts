import { languageOf } from './language.ts';
import { scan } from './scan.ts';
import type { ChangedFile } from './sources.ts';

export const IDENTIFIER = /[\p{L}_$][\p{L}\p{N}_$]*/gu;

export const identifiersIn = (text: string): string[] => text.match(IDENTIFIER) ?? [];

export const shapeOf = (path: string, text: string | null): string =>
  scan(text ?? '', languageOf(path) ?? 'other').shape;

/** The names that a change to product code brings in, and those that it does away with. */
export function namesChangedBy(files: ChangedFile[]): { fresh: Set<string>; gone: Set<string> } {
  const code = files.filter(({ role }) => role === 'code');
  const namesOn = (side: 'before' | 'after') =>
    new Set(code.flatMap((file) => identifiersIn(shapeOf(file.path, file[side]))));
  const [before, after] = [namesOn('before'), namesOn('after')];
  return {
    fresh: new Set([...after].filter((name) => !before.has(name))),
    gone: new Set([...before].filter((name) => !after.has(name))),
  };
}
