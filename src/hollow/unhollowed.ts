import type { Change } from './change.ts';
import type { Declaration } from './language.ts';
import type { FilePlan } from './rewrite.ts';
import { isFunction } from './source-file.ts';
import { hasSyntaxError, namesIn } from './syntax.ts';

export interface Unhollowed {
  path: string;
  /** The identifier by which a test would reach it; for a statement, what it calls; for a file, its path. */
  name: string;
  reason: string;
  /** Its effect can reach a test that never names it. */
  ambient: boolean;
}

/** The parts of a change that a test may rely on and still pass in both trees. */
export function findUnhollowed(plans: FilePlan[], change: Change): Unhollowed[] {
  const removed = [...change.removed.values()]
    .filter(({ declaration: { kind, exposed } }) => kind === 'statement' || (exposed && kind !== 'import'))
    .map(({ file, declaration: { name } }) => ({ path: file.path, name, reason: 'was removed', ambient: false }));
  const remarked = plans.flatMap(({ file: { path, after } }) =>
    after.declarations
      .filter((it) => change.origins.has(it) && change.origins.get(it)?.declaration.marks !== it.marks)
      .map(({ name }) => ({ path, name, reason: 'has new decorators, annotations, bases or tags', ambient: false })),
  );
  return [...plans.flatMap(leftInFile), ...remarked, ...removed];
}

function leftInFile({ file, added, unreadable }: FilePlan): Unhollowed[] {
  const { path, language, after, before } = file;
  if (unreadable.length > 0 || (hasSyntaxError(after.root) && !hasSyntaxError(before.root) && added.length === 0)) {
    return [{ path, name: path, reason: 'could not be parsed', ambient: true }];
  }
  const holdsFunctions = (it: Declaration) => language.disable(it, 'hollow', path).length > 0;
  const withMethods = new Set(after.declarations.filter(isFunction).map(({ owner }) => owner.split('.').at(-1)));
  // A statement that calls or registers a new function loses its effect with that function.
  const newFunctions = new Set(added.filter(isFunction).map(({ name }) => name));
  const usesNewFunction = (it: Declaration) => [...namesIn(it.node)].some((name) => newFunctions.has(name));

  return added.flatMap((declaration): Unhollowed[] => {
    const { kind, name, exposed } = declaration;
    if (kind === 'statement' && !holdsFunctions(declaration) && !usesNewFunction(declaration)) {
      return [{ path, name, reason: 'runs when its file loads', ambient: true }];
    }
    if (kind === 'value' && exposed) return [{ path, name, reason: 'is a new value', ambient: false }];
    if (kind === 'type' && exposed && !withMethods.has(name)) {
      return [{ path, name, reason: 'is a new type with no functions', ambient: false }];
    }
    return [];
  });
}
