import { fitCalls } from './calls.ts';
import { type Change, oldSignature, renameType } from './change.ts';
import { applyEdits, type Edit, replace } from './edits.ts';
import type { Declaration, Language, OldText } from './language.ts';
import { findNeeds, type Need } from './needs.ts';
import { isFunction, type Located } from './source-file.ts';
import { bodyOf } from './stubs.ts';
import { codeOf, identifiersIn, namesIn, startOf, tokensOf } from './syntax.ts';

export interface Restoration {
  declaration: Declaration;
  edits: Edit[];
  needs: Need[];
}

/** Whether a declaration differs only in layout and in following the change's renames. */
export function isUnchanged(now: Declaration, old: Declaration, change: Change): boolean {
  const withDecorators = (it: Declaration) =>
    isFunction(it) && it.whole.is('decorated_definition') ? it.whole : it.node;
  const [is, was] = [withDecorators(now), withDecorators(old)];
  return is.text() === was.text() || sameTokens(tokensOf(is), tokensOf(was), change);
}

/** Whether a body differs only in what it passes to functions whose parameters changed. */
export function onlyForwards(now: Declaration, old: Declaration, change: Change): boolean {
  const reshaped = new Set(change.reshaped.keys());
  return (
    [...namesIn(bodyOf(now))].some((name) => reshaped.has(name)) &&
    sameTokens(tokensOf(bodyOf(now), reshaped), tokensOf(bodyOf(old), reshaped), change)
  );
}

const sameTokens = (is: string[], was: string[], { renames }: Change) =>
  is.length === was.length && was.every((token, index) => token === is[index] || renames.get(token) === is[index]);

/** Makes a changed declaration behave as it did. Null when the old code cannot run among the new. */
export function restore({ file, declaration: now }: Located, origin: Located, change: Change): Restoration | null {
  const [old, { language }] = [origin.declaration, file];
  const namesNow = change.renames.size > 0 ? namesIn(now.whole).add(now.name) : new Set();
  // A rename applies only where the new code took it up: the old name may also belong to something else.
  const currentName = (name: string) => {
    const renamed = change.renames.get(name);
    return renamed && namesNow.has(renamed) && !namesNow.has(name) ? renamed : name;
  };
  const calls = fitCalls(bodyOf(old), bodyOf(now), language, change);
  if (!calls) return null;
  const text: OldText = (node) => {
    const renamed = change.renames.size > 0 ? identifiersIn(node) : [];
    const names = renamed.map((name) => replace(name, currentName(name.text())));
    return applyEdits(codeOf(node), node.id() === bodyOf(old).id() ? [...names, ...calls] : names, startOf(node));
  };

  if ((now.type ?? '') !== renameType(old.type ?? '', change.renames)) return null;
  const parameters = isFunction(now) ? restoreParameters(language, now, old, text, change) : [];
  const body = parameters && language.restore(now, old, text);
  if (!parameters || !body) return null;
  const used = isFunction(old) && !language.compiled ? old.whole : bodyOf(old);
  const names = new Set([...namesIn(used)].map(currentName));
  const needs = findNeeds({ names, from: origin.file, into: file }, old, change);
  return needs && { declaration: now, edits: [...parameters, ...body], needs };
}

/** Callers pass the new parameters, so those stay, with the old names and defaults. */
function restoreParameters(language: Language, now: Declaration, old: Declaration, text: OldText, change: Change) {
  const [is, was] = [language.signature(now.node), oldSignature(language, old, change.renames)];
  if (is.result !== was.result && !language.extendsResult?.(is.result, was.result)) return null;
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
