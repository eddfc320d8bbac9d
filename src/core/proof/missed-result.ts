import { memoize } from '../memoize.ts';
import { FILES_REMEMBERED, overlaps, placesIn } from './failure-place.ts';
import { isComparison } from './sources/assertions.ts';
import type { Declaration } from './sources/declaration.ts';
import { languageOf } from './sources/language.ts';
import { identifiersIn, shapeOf } from './sources/names.ts';
import { statementsIn } from './sources/statements.ts';

/** Where a statement puts a value: in variables, a loop's or a callback's names, or a collection. */
const TARGETS = [
  /^([^=(]+?)\+?=(?![=>])/,
  /\bfor (?:await )?\(?(.+?) (?:in|of) /,
  / as (\w+)/,
  /(\w+|\([^()]*\)) ?=>$/,
  /^([\w$]+)\.(?:push|append|extend|add|set|update)\(/,
];
const KEYWORD = /^(const|let|var|self|this)$/;

const shapesOf = memoize((text) => memoize((file) => shapeOf(file, text)), FILES_REMEMBERED);

/**
 * Whether a test that crashed on a missing result would have gone on to compare that result.
 * `trace` is the failure's, and `text` is the test's file.
 */
export function wouldCompare({ file, span }: Declaration, text: string, trace: string): boolean {
  const statements = statementsIn(shapesOf(text)(file), span, languageOf(file) !== 'python');
  const places = placesIn(trace, file, text);
  const traced = statements.filter((statement) => places.some((place) => overlaps(place, statement)));
  // What never settles, or fails in the background, leaves no frame of the test.
  const stoppedAt = new Set(traced.length > 0 ? traced : statements.filter(({ shape }) => /\bawait\b/.test(shape)));

  const holders = new Set<string>();
  for (const statement of statements) {
    const { shape } = statement;
    if (!stoppedAt.has(statement) && !identifiersIn(shape).some((name) => holders.has(name))) continue;
    if (isComparison(shape)) return true;
    const targets = TARGETS.flatMap((target) => identifiersIn(target.exec(shape)?.[1] ?? ''));
    for (const name of targets) if (!KEYWORD.test(name)) holders.add(name);
  }
  return false;
}
