import { type Change, sameFolder } from './change.ts';
import { applyEdits, type Edit, replace } from './edits.ts';
import type { Declaration, OldText } from './language.ts';
import { isFunction, type Located, type SourceFile } from './source-file.ts';
import { field, identifiersIn, namesIn, startOf, tokensOf } from './syntax.ts';

export interface Restoration {
  edits: Edit[];
  /** Imports, helpers and fields that the old code uses and the file no longer has. */
  needs: Located[];
}

/** Whether a declaration differs only in layout and in following the change's renames. */
export function isUnchanged(now: Declaration, old: Declaration, change: Change): boolean {
  const codeOf = (it: Declaration) => (isFunction(it) && it.whole.text().startsWith('@') ? it.whole : it.node);
  const [is, was] = [codeOf(now), codeOf(old)];
  return is.text() === was.text() || sameTokens(tokensOf(is), tokensOf(was), change);
}

/** Whether a body differs only in what it passes to functions whose parameters changed. They are restored instead. */
export function onlyForwards(now: Declaration, old: Declaration, change: Change): boolean {
  const [is, was] = [field(now.node, 'body') ?? now.node, field(old.node, 'body') ?? old.node];
  return (
    [...namesIn(is)].some((name) => change.reshaped.has(name)) &&
    sameTokens(tokensOf(is, change.reshaped), tokensOf(was, change.reshaped), change)
  );
}

const sameTokens = (is: string[], was: string[], { renames }: Change) =>
  is.length === was.length && was.every((token, index) => token === is[index] || renames.get(token) === is[index]);

/** Makes a changed declaration behave as it did. Null when the old code cannot run among the new. */
export function restore({ file, declaration: now }: Located, origin: Located, change: Change): Restoration | null {
  const old = origin.declaration;
  const namesNow = namesIn(now.whole).add(now.name);
  // A rename applies only where the new code took it up: the old name may also belong to something else.
  const currentName = (name: string) => {
    const renamed = change.renames.get(name);
    return renamed && namesNow.has(renamed) && !namesNow.has(name) ? renamed : name;
  };
  const text: OldText = (node) =>
    applyEdits(
      node.text(),
      identifiersIn(node).map((name) => replace(name, currentName(name.text()))),
      startOf(node),
    );

  const parameters = isFunction(now) ? restoreParameters(file, now, old, text) : now.type === old.type ? [] : null;
  const body = parameters && file.language.restore(now, old, text, file.path);
  if (!parameters || !body) return null;
  const uses = identifiersIn(isFunction(old) && !file.language.compiled ? old.whole : old.node)
    .filter((name) => name.id() !== field(old.node, 'name')?.id())
    .map((name) => currentName(name.text()));
  const needs = findNeeds(new Set(uses), file, origin, change);
  return needs && { edits: [...parameters, ...body], needs };
}

/** Callers pass the new parameters, so those stay, with the old names and defaults. */
function restoreParameters({ language }: SourceFile, now: Declaration, old: Declaration, text: OldText): Edit[] | null {
  const [is, was] = [language.signature(now.node), language.signature(old.node)];
  if (is.result !== was.result) return null;
  const kept = was.parameters.map((parameter) => ({
    parameter,
    successor: is.parameters.find(({ name, type }) => name === parameter.name && type === parameter.type),
  }));
  if (kept.every(({ successor }) => successor)) {
    return kept.flatMap(({ parameter: { fallback }, successor }) =>
      fallback && successor?.fallback ? [replace(successor.fallback, text(fallback))] : [],
    );
  }
  const renamed = is.parameters.flatMap(({ node, type }, index) => {
    const parameter = was.parameters[index];
    return parameter?.type === type ? [replace(node, text(parameter.node))] : [];
  });
  return renamed.length === is.parameters.length && renamed.length === was.parameters.length ? renamed : null;
}

/** Follows the names that old code uses, and the names that those use. Null when one cannot be had. */
function findNeeds(names: Set<string>, file: SourceFile, origin: Located, change: Change): Located[] | null {
  const { language } = file;
  const needs: Located[] = [];
  for (const name of names) {
    if (change.reshaped.has(name)) return null;
    const missing = (origin.file.before.byName.get(name) ?? [])
      .filter((declaration) => declaration !== origin.declaration && !isInReach(declaration, file, change))
      .map((declaration) => ({ file: origin.file, declaration }));
    const lostElsewhere = (change.lost.get(name) ?? []).some(
      (lost) =>
        lost.file !== origin.file &&
        (lost.declaration.exposed || (language.compiled && sameFolder(lost.file.oldPath, file.path))),
    );
    if (lostElsewhere && !file.after.byName.has(name) && !missing.some(({ declaration }) => !declaration.imports)) {
      return null;
    }
    for (const need of missing) {
      if (!canBringBack(need, file, change)) return null;
      needs.push(need);
      if (!need.declaration.imports) for (const used of namesIn(need.declaration.whole)) names.add(used);
    }
  }
  return needs;
}

function isInReach({ name, owner, kind }: Declaration, file: SourceFile, change: Change): boolean {
  const sharesScope = (other: Located) =>
    other.file === file ||
    (file.language.compiled && !other.declaration.imports && sameFolder(other.file.path, file.path));
  // A member of a type that is gone comes back with its type, or not at all.
  if (owner && kind !== 'import' && !file.after.declarations.some((other) => other.owner === owner)) return true;
  return (change.present.get(name) ?? []).some((other) => sharesScope(other) && other.declaration.owner === owner);
}

function canBringBack({ file: from, declaration }: Located, file: SourceFile, change: Change): boolean {
  const { imports, kind, owner, node, whole } = declaration;
  if (imports) {
    if (change.deletedModules.has(imports.module.split(/[./]/).findLast(isModuleName) ?? '')) return false;
    if (imports.module.startsWith('.')) return sameFolder(from.oldPath, file.path);
    return (
      change.importedModules.has(imports.module) || file.language.alwaysImportable(imports.module, file.after.root)
    );
  }
  // A field with no value of its own was set by a constructor that may not come back with it.
  const isBareField = kind === 'value' && owner !== '' && node.id() === whole.id();
  return !(file.language.compiled && isBareField);
}

const isModuleName = (part: string) => !/^([cm]?[jt]sx?|index|)$/.test(part);
