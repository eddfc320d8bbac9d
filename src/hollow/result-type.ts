import { field, fieldText, kindOf, type Node, outermost, partsOf } from './syntax.ts';

/** How to read a type off an expression, in a language that declares none. */
export interface TypeClues {
  /** A type, or the expressions that have the same one. */
  of(expression: Node): string | (Node | null | undefined)[];
  /** Code whose variables and returns are its own. */
  scopes: string[];
  /** The kind of node that gives a variable its value, and its fields for the two. */
  binding: [kind: string, name: string, value: string];
}

/**
 * What a function evidently returns. A stand-in of that type lets a test pass that checks only the type, which says no
 * more of the behaviour than checking that there is a value.
 */
export function evidentResultType(body: Node, clues: TypeClues): string | undefined {
  const [bindingKind, name, value] = clues.binding;
  const bindings = outermost(body, [bindingKind], clues.scopes);
  const returned = outermost(body, ['return_statement'], clues.scopes).flatMap(partsOf);
  const expressions = kindOf(body).endsWith('block') ? returned : [body];
  const seen = new Set<string>();
  for (const expression of expressions) {
    if (expression.is('identifier') && !seen.has(expression.text())) {
      seen.add(expression.text());
      const own = bindings.filter((binding) => fieldText(binding, name) === expression.text());
      expressions.push(...own.flatMap((binding) => field(binding, value) ?? []));
    }
    const clue = clues.of(expression);
    if (typeof clue === 'string') return clue;
    expressions.push(...clue.flatMap((part) => part ?? []));
  }
  return undefined;
}

/** The type of the first row whose pattern fits. */
export const typeFor = (text: string, rows: [RegExp, string][]): string | undefined =>
  rows.find(([pattern]) => pattern.test(text))?.[1];

/** Whether a function's name says that it answers yes or no. */
export const asksQuestion = (name: string): boolean =>
  /^_?(is|has|can|should|verify|contains|matches|allows)([A-Z_]|$)/.test(name);

const CHECKING_WORD =
  /(?<![a-z])(valid|check(?!_?(out|in|point)(_|$))|verif|auth(?!ors?(_|$))|allow|accept|ensure|assert)/i;

/** Whether a function's name says that it accepts or refuses. That it returns no error, or nothing, is then its answer. */
export const isCheck = (name: string): boolean =>
  asksQuestion(name) || /^(Is|Can)[A-Z]/.test(name) || CHECKING_WORD.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, '_'));

/** Whether a body has no way to return a value. A stand-in for nothing would fail a test that expects nothing. */
export const returnsNothing = (body: Node, { scopes }: TypeClues): boolean =>
  kindOf(body).endsWith('block') && outermost(body, ['return_statement'], scopes).flatMap(partsOf).length === 0;
