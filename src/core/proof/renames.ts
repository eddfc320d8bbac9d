import { groupBy } from '../collections.ts';
import { stemOf } from './sources/language.ts';
import { IDENTIFIER, identifiersIn, namesChangedBy } from './sources/names.ts';
import { isTestSide } from './sources/roles.ts';
import type { ChangedFile } from './sources/sources.ts';

const IMPORT = /^(import|from)\b|\brequire\(/;

const linesOf = (text: string | null) => (text ?? '').split('\n').map((line) => line.trim());
const skeletonOf = (line: string) => line.replace(IDENTIFIER, '_');

/**
 * The base's tests, by path, with the change's renames applied. Without them a file would not load,
 * and one renamed function would hide whatever else had become of its tests.
 */
export function withRenames(files: ChangedFile[]): Map<string, string> {
  const testSide = files.filter(({ role, before }) => isTestSide(role) && before !== null);
  const renames = renamesIn(testSide, files);
  return new Map(
    testSide.flatMap(({ path, before }): [string, string][] => {
      const text = before?.replace(IDENTIFIER, (name) => renames.get(name) ?? name);
      return text && text !== before ? [[path, text]] : [];
    }),
  );
}

/** A rename shows as a line of a test that changed only where it had a name that product code no longer has. */
function renamesIn(testSide: ChangedFile[], files: ChangedFile[]): Map<string, string> {
  const { gone } = namesChangedBy(files);
  const modules = new Set(
    files
      .filter(({ role, status }) => role === 'code' && status === 'deleted')
      .flatMap(({ path }) => identifiersIn(stemOf(path))),
  );
  const moved = new Map(files.map(({ renamedFrom, after }) => [renamedFrom, after]));
  const renames = new Map<string, string>();
  for (const { path, before, after } of testSide) {
    const old = new Set(linesOf(before));
    const added = groupBy(
      linesOf(after ?? moved.get(path) ?? null).filter((line) => !old.has(line)),
      skeletonOf,
    );
    for (const line of old) {
      const names = identifiersIn(line);
      // That an import lists another name does not show that it is the same thing.
      const mayDiffer = (name: string) => modules.has(name) || (gone.has(name) && !IMPORT.test(line));
      if (!names.some(mayDiffer)) continue;
      const isRenamed = (now: string[]) =>
        names.every((name, index) => name === now[index] || modules.has(name) || gone.has(name));
      const now = added.get(skeletonOf(line))?.map(identifiersIn).find(isRenamed) ?? names;
      names.forEach((name, index) => {
        if (mayDiffer(name) && name !== now[index] && !renames.has(name)) renames.set(name, now[index] ?? name);
      });
    }
  }
  return renames;
}
