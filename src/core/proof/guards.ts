import { overlaps, placesIn, shapeOfFile } from './failure-place.ts';
import type { Declaration } from './sources/declaration.ts';
import { type Language, languageOf } from './sources/language.ts';
import { identifiersIn } from './sources/names.ts';
import { statementsIn, targetsOf } from './sources/statements.ts';

const FOR_EACH = /([\w$.]+(?:\([^()]*\))?)\.(?:forEach|every)\(/;
const LOOP_OR_IF = [/(?:^|\ball\(.* )for .+? (?:in|of) ([^):]+)/, /^if \(?([^):]+)/, FOR_EACH];

/** What decides whether an assertion runs: the collection of a loop, or the condition of an `if`. Go asserts with `if`. */
const GUARDS: Partial<Record<Language, RegExp[]>> = {
  script: LOOP_OR_IF,
  python: LOOP_OR_IF,
  go: [/^for .*\brange (.+)/],
  java: [/^for ?\(.+? ?: ?([^)]+)/, FOR_EACH],
};
/** Under such a statement, the condition is itself the assertion. */
const GIVES_UP = /\b(throw|raise|fail)\b/;
const NOT_EMPTY =
  /(?:length|len\(.*\))(?: ?> ?0| ?>= ?1|\)\.toBeGreaterThan\(0)|^if len\(.*\) (?:== 0|< [1-9]|!= [1-9l])|\.size\(\) ?>=? ?\d|^assertFalse\(.*\.isEmpty\(|\.isNotEmpty\(/;

/**
 * Whether a test failed inside a loop over what new code returned, or under a condition on it. A stand-in is never
 * empty or false, so it may have led to an assertion that the real result never reaches.
 */
export function failedUnderGuard(
  { file, span }: Declaration,
  text: string,
  trace: string,
  newFunctions: ReadonlySet<string>,
): boolean {
  const language = languageOf(file);
  const patterns = language && GUARDS[language];
  if (!patterns) return false;
  const shape = shapeOfFile(file, text);
  const places = placesIn(trace, file, text);
  const results = new Set<string>();
  const isResult = (code = '') => identifiersIn(code).some((name) => newFunctions.has(name) || results.has(name));

  let guards: number[] = [];
  for (const statement of statementsIn(shape, span, language !== 'python')) {
    if (statement.shape === '') continue;
    const start = statement.start + shape.slice(statement.start, statement.end).search(/[^\s{};]/);
    const indent = shape.slice(shape.lastIndexOf('\n', start) + 1, start + 1).search(/\S/);
    // What follows a guard's opening brace on the same line is inside it too.
    const opensBlock = shape[statement.start] === '{';
    guards = guards.filter((outer) => outer < indent || (opensBlock && outer === indent));
    if (patterns.some((guard) => isResult(guard.exec(statement.shape)?.[1]))) guards.push(indent);
    const failedHere = places.some((place) => overlaps(place, { start, end: statement.end }));
    if (failedHere && guards.length > 0) return !GIVES_UP.test(statement.shape);
    // A Go test goes on after a failure, and lists each.
    if (failedHere && language === 'go') return false;
    if (!isResult(statement.shape)) continue;
    if (guards.length === 0 && NOT_EMPTY.test(statement.shape)) return false;
    for (const name of targetsOf(statement)) results.add(name);
  }
  return false;
}
