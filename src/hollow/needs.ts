import { fitCalls } from './calls.ts';
import { type Change, sameFolder } from './change.ts';
import type { Declaration } from './language.ts';
import type { Located, SourceFile } from './source-file.ts';
import { namesIn } from './syntax.ts';

/** An import, helper or field that old code uses, and the file that has to get it back. */
export interface Need extends Located {
  into: SourceFile;
}

/** Old code, the file that it was written in, and the file that it will run in. */
interface Use {
  names: Set<string>;
  from: SourceFile;
  into: SourceFile;
}

/** Follows the names that old code uses, and the names that those use. Null when one cannot be had. */
export function findNeeds(first: Use, itself: Declaration, change: Change): Need[] | null {
  const needs = new Map<Declaration, Need>();
  const uses = [first];
  for (const use of uses) {
    for (const need of missingFor(use, change)) {
      const { file, declaration, into } = need;
      if (declaration === itself || needs.has(declaration)) continue;
      if (!canBringBack(need, change)) return null;
      needs.set(declaration, need);
      if (declaration.imports) {
        // A deleted module comes back whole.
        const deleted = change.vacated.get(moduleName(declaration.imports.module));
        if (deleted) uses.push({ names: new Set(deleted.before.byName.keys()), from: deleted, into: deleted });
      } else {
        if (fitCalls(declaration.whole, null, file.language, change)?.length !== 0) return null;
        uses.push({ names: namesIn(declaration.whole), from: file, into });
      }
    }
  }
  return [...needs.values()];
}

function missingFor({ names, from, into }: Use, change: Change): Need[] {
  const own = [...names, '*']
    .flatMap((name) => from.before.byName.get(name) ?? [])
    .filter((declaration) => !isInReach(declaration, into, change))
    .map((declaration) => ({ file: from, declaration, into }));
  const elsewhere = [...names]
    .flatMap((name) => change.lost.get(name) ?? [])
    .filter(({ file }) => file !== from)
    .flatMap((lost) => {
      const { file, declaration } = lost;
      const inPackage = file.language.compiled && sameFolder(file.oldPath, into.path);
      if (!inPackage && !declaration.exposed) return [];
      // Some of a deleted Go file may have moved within its package, so it cannot come back whole.
      const home = inPackage && file.isDeleted && !file.language.namesFilesAfterTypes ? into : file;
      const isUnused = home.isDeleted && (declaration.owner !== '' || !file.language.compiled);
      return isUnused || isInReach(declaration, home, change) ? [] : [{ ...lost, into: home }];
    });
  return [...own, ...elsewhere];
}

function isInReach(declaration: Declaration, file: SourceFile, change: Change): boolean {
  const { name, owner, imports, whole } = declaration;
  // A member of a type that is gone comes back with its type, or not at all.
  const isMember = owner !== '' && whole.parent()?.parent() !== null;
  if (isMember && !file.after.declarations.some((other) => other.owner === owner)) return true;
  // One overload does not stand for another.
  if (file.language.compiled && declaration.kind === 'function' && change.removed.has(declaration)) return false;
  return (change.present.get(name) ?? []).some(
    (other) =>
      other.declaration.owner === (change.renames.get(owner) ?? owner) &&
      (name !== '*' || other.declaration.imports?.module === imports?.module) &&
      (other.file === file ||
        (file.language.compiled && !other.declaration.imports && sameFolder(other.file.path, file.path))),
  );
}

function canBringBack({ file, declaration, into }: Need, change: Change): boolean {
  const { imports, alone } = declaration;
  if (!imports) return alone !== null || into.isDeleted;
  const vacated = change.vacated.get(moduleName(imports.module));
  if (vacated && !vacated.isDeleted) return false;
  if (imports.module.startsWith('.')) return sameFolder(file.oldPath, into.path);
  return change.importedModules.has(imports.module) || into.language.alwaysImportable(imports.module, file.before.root);
}

const moduleName = (module: string) => module.split(/[./]/).findLast((part) => !/^([cm]?[jt]sx?|)$/.test(part)) ?? '';
