import { fileNameOf } from '../file-names.ts';
import type { Test } from './locate.ts';
import { assertsNothing } from './sources/declared-tests.ts';
import { stemOf } from './sources/language.ts';
import { identifiersIn, namesChangedBy, shapeOf } from './sources/names.ts';
import type { ChangedFile, Sources } from './sources/sources.ts';

/** A declaration whose effect stays in the hollow tree. An ambient one can reach tests that never name it. */
export interface Unhollowed {
  path: string;
  name: string;
  reason: string;
  ambient?: boolean;
}

/** Names a part of the change that could not be hollowed and that the test may be checking, or returns null. */
export type BlindSpot = (test: Test, objectedWithout: boolean) => string | null;

export function blindSpots(
  product: ChangedFile[],
  unhollowed: Unhollowed[],
  hasAdapter: (path: string) => boolean,
  sources: Sources,
): BlindSpot {
  const opaque = product.filter(({ role, path, touched }) => touched && role === 'code' && !hasAdapter(path));
  const kept = [...opaque, ...product.filter(({ role, status }) => role !== 'code' && status !== 'modified')];
  const unseen = kept.find(({ role }) => role !== 'prose');
  const ambient = unhollowed.filter((each) => each.ambient);
  const byName = new Map(unhollowed.map((each) => [each.name, each]));
  const byFileName = new Map(kept.map((file) => [fileNameOf(file.path), file]));
  const { fresh } = namesChangedBy(product);
  for (const { path, role, status } of product) if (role === 'code' && status === 'added') fresh.add(fileNameOf(path));
  const aboutFile = ({ path, role }: ChangedFile) =>
    role === 'code'
      ? `${path} is in a language that Surety cannot hollow`
      : `${path} is data, which cannot be hollowed`;
  const aboutName = ({ name, path, reason }: Unhollowed) => `${name} in ${path} ${reason}`;

  return ({ file, declaration }, objectedWithout) => {
    const text = (file && sources.texts.get(file)) ?? '';
    const body = declaration?.body ?? text;
    if (opaque[0] && (file === null || !hasAdapter(file))) return aboutFile(opaque[0]);
    if (declaration && assertsNothing(declaration)) return null;

    const names = new Set(identifiersIn(shapeOf(file ?? '', body)));
    // The test may reach a file through a variable that its own file sets.
    const reach = [
      body,
      ...text
        .split('\n')
        .filter((line) => names.has(/^(?:const |let |var |import )?(\w+)\s*(?:=|from )/.exec(line)?.[1] ?? '')),
    ];
    const read = reach
      .flatMap((part) => part.match(/[\w.-]+/g) ?? [])
      .map((word) => byFileName.get(word))
      .find(Boolean);
    if (read) return aboutFile(read);
    const mentioned = [...names].map((name) => byName.get(name)).find(Boolean);
    if (mentioned) return aboutName(mentioned);

    // A test that uses new code, and passes when that code is wrong, has no such excuse.
    const quotedNames = [...body.matchAll(/['"](?:[\w./-]*\/)?([\w.$-]+)['"]/g)].map(([, name = '']) => name);
    if ([...names, ...quotedNames].some((name) => fresh.has(name))) return null;
    const near = ambient.find(({ path }) => objectedWithout || text.includes(stemOf(path)));
    if (near) return aboutName(near);
    return objectedWithout && unseen ? aboutFile(unseen) : null;
  };
}
