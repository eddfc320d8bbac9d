import { posix } from 'node:path';
import { groupBy } from '../core/collections.ts';
import type { Declaration } from './language.ts';
import { type Matches, matchDeclarations } from './match.ts';
import { isFunction, type Located, type SourceFile } from './source-file.ts';

/** What a diff did to the declarations of one language. */
export interface Change extends Matches {
  /** New names, by old name. */
  renames: Map<string, string>;
  /** Names that old code can no longer use as it did, because their parameters or type changed. */
  reshaped: Set<string>;
  /** By their old name: declarations that were removed or renamed. */
  lost: Map<string, Located[]>;
  /** By name: every declaration at head. */
  present: Map<string, Located[]>;
  importedModules: Set<string | undefined>;
  /** Names of the files that were deleted or moved, without their extensions. */
  deletedModules: Set<string>;
}

export function describeChange(files: SourceFile[]): Change {
  const matches = matchDeclarations(files);
  const present = files.flatMap((file) => file.after.declarations.map((declaration) => ({ file, declaration })));
  const renames = new Map<string, string>();
  const reshaped = new Set<string>();
  const lost = [...matches.removed];
  for (const { file, declaration } of present) {
    const origin = matches.origins.get(declaration);
    if (!origin) continue;
    if (origin.declaration.name !== declaration.name) {
      renames.set(origin.declaration.name, declaration.name);
      lost.push(origin);
    }
    if (breaksCallers(file, declaration, origin.declaration)) reshaped.add(declaration.name);
  }
  const byName = (all: Located[]) => groupBy(all, ({ declaration }) => declaration.name);
  return {
    ...matches,
    renames,
    reshaped,
    lost: byName(lost.filter(({ declaration }) => declaration.kind !== 'import')),
    present: byName(present),
    importedModules: new Set(present.map(({ declaration }) => declaration.imports?.module)),
    deletedModules: new Set(
      files
        .filter((file) => file.after.text === '' || file.oldPath !== file.path)
        .map((file) => posix.parse(file.oldPath).name),
    ),
  };
}

export const sameFolder = (a: string, b: string): boolean => posix.dirname(a) === posix.dirname(b);

function breaksCallers({ language }: SourceFile, now: Declaration, old: Declaration): boolean {
  if (!isFunction(now)) return now.type !== old.type;
  if (!language.countsArguments || now.node.text() === old.node.text()) return false;
  const [is, was] = [language.signature(now.node), language.signature(old.node)];
  return (
    is.result !== was.result ||
    was.parameters.some(({ type }, index) => is.parameters[index]?.type !== type) ||
    is.parameters.slice(was.parameters.length).some(({ fallback, name }) => !fallback && !name.startsWith('*'))
  );
}
