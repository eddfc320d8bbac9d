import { posix } from 'node:path';
import { groupBy } from '../core/collections.ts';
import type { Declaration, Language, Parameter, Signature } from './language.ts';
import { type Matches, matchDeclarations } from './match.ts';
import { isFunction, type Located, type SourceFile } from './source-file.ts';

/** Something that old code can no longer use as it did, because its parameters or its type changed. */
interface Reshaped {
  declaration: Declaration;
  resultChanged?: boolean;
  /** The parameters that were added at the end, when that is all. */
  appended?: Parameter[];
}

/** What a diff did to the declarations of one language. */
export interface Change extends Matches {
  /** New names, by old name. */
  renames: Map<string, string>;
  reshaped: Map<string, Reshaped>;
  /** By their old name: declarations that were removed or renamed. */
  lost: Map<string, Located[]>;
  /** By name: every declaration at head. */
  present: Map<string, Located[]>;
  importedModules: Set<string | undefined>;
  /** Files that were deleted or moved, by their old name without its extension. */
  vacated: Map<string, SourceFile>;
}

export function describeChange(files: SourceFile[]): Change {
  const matches = matchDeclarations(files);
  const present = files.flatMap((file) => file.after.declarations.map((declaration) => ({ file, declaration })));
  const pairs = present.flatMap(({ declaration }) => {
    const origin = matches.origins.get(declaration);
    return origin ? [{ now: declaration, origin }] : [];
  });
  const renamed = pairs.filter(({ now, origin }) => now.name !== origin.declaration.name);
  const renames = new Map(renamed.map(({ now, origin }) => [origin.declaration.name, now.name]));
  const lost = [...matches.removed.values(), ...renamed.map(({ origin }) => origin)];
  const byName = (all: Located[]) => groupBy(all, ({ declaration }) => declaration.name);
  const vacated = files.filter((file) => file.isDeleted || file.oldPath !== file.path);
  return {
    ...matches,
    renames,
    reshaped: new Map(
      pairs.flatMap(({ now, origin }) => {
        const reshaped = reshaping(now, origin, renames);
        return reshaped ? [now.name, origin.declaration.name].map((name) => [name, reshaped] as const) : [];
      }),
    ),
    lost: byName(lost.filter(({ declaration }) => declaration.kind !== 'import')),
    present: byName(present),
    importedModules: new Set(present.map(({ declaration }) => declaration.imports?.module)),
    vacated: new Map(vacated.map((file) => [posix.parse(file.oldPath).name, file])),
  };
}

export const sameFolder = (a: string, b: string): boolean => posix.dirname(a) === posix.dirname(b);

export const renameType = (type: string, renames: Change['renames']): string =>
  type.replace(/[\p{ID_Continue}$]+/gu, (name) => renames.get(name) ?? name);

/** An old function's signature, with its types under the names that they have at head. */
export function oldSignature(language: Language, old: Declaration, renames: Change['renames']): Signature {
  const { parameters, result } = language.signature(old.node);
  return {
    parameters: parameters.map((parameter) => ({ ...parameter, type: renameType(parameter.type, renames) })),
    result: renameType(result, renames),
  };
}

function reshaping(now: Declaration, origin: Located, renames: Change['renames']): Reshaped | null {
  const [old, { language }] = [origin.declaration, origin.file];
  if (!isFunction(now)) return (now.type ?? '') === renameType(old.type ?? '', renames) ? null : { declaration: now };
  if (!language.placeholder || now.node.text() === old.node.text()) return null;
  const [is, was] = [language.signature(now.node), oldSignature(language, old, renames)];
  const keepsParameters = was.parameters.every(({ type }, index) => is.parameters[index]?.type === type);
  const resultChanged = is.result !== was.result;
  if (resultChanged || !keepsParameters) return { declaration: now, resultChanged };
  const isRequired = ({ fallback, type }: Parameter) => !fallback && !/^\*+$|\.\.\./.test(type);
  const appended = is.parameters.slice(was.parameters.length).filter(isRequired);
  return appended.length > 0 ? { declaration: now, appended } : null;
}
