import { overlaps, placesIn, shapeOfFile } from './failure-place.ts';
import { isComparison } from './sources/assertions.ts';
import type { Declaration } from './sources/declaration.ts';
import { languageOf } from './sources/language.ts';
import { identifiersIn } from './sources/names.ts';
import { statementsIn, targetsOf } from './sources/statements.ts';

/**
 * Whether a test that crashed on a missing result would have gone on to compare that result.
 * `trace` is the failure's, and `text` is the test's file.
 */
export function wouldCompare({ file, span }: Declaration, text: string, trace: string): boolean {
  const statements = statementsIn(shapeOfFile(file, text), span, languageOf(file) !== 'python');
  const places = placesIn(trace, file, text);
  const traced = statements.filter((statement) => places.some((place) => overlaps(place, statement)));
  // What never settles, or fails in the background, leaves no frame of the test.
  const stoppedAt = new Set(traced.length > 0 ? traced : statements.filter(({ shape }) => /\bawait\b/.test(shape)));

  const holders = new Set<string>();
  for (const statement of statements) {
    const { shape } = statement;
    if (!stoppedAt.has(statement) && !identifiersIn(shape).some((name) => holders.has(name))) continue;
    if (isComparison(shape)) return true;
    for (const name of targetsOf(statement)) holders.add(name);
  }
  return false;
}
