import { anyOf, END, EQUAL, EXPECT, OK, PYTHON_END, SUBJECT, TEXT } from './check-syntax.ts';
import type { Declaration } from './declaration.ts';
import { assertsNothing } from './declared-tests.ts';

const TYPE_NAME = `['"](?:number|string|object|function|boolean)['"]`;
const BUILT_IN = '(?:int|float|str|bool|list|dict|tuple|set|Array|Object|Number|String|Boolean|Function|Promise)';
/** That an error is of some class is what a requirement to refuse asks for. */
const ANY_CLASS = String.raw`(?![\w.]*(?:Error|Exception)\b)[\w.]+`;

function typeChecks(type: string): RegExp {
  const isOfType = String.raw`(?:(?:Array\.isArray|Number\.is(?:Finite|Integer))\(${SUBJECT}\)|typeof ${SUBJECT} ?===? ?${TYPE_NAME}|${SUBJECT} instanceof ${type})`;
  const anyValue = String.raw`expect\.any(?:\(${type}\)|thing\(\))`;
  const fieldsOf = (value: string) => String.raw`\{(?: ?\w+: ?(?:${value}),?)+ ?\}`;
  const shapeOf = (value: string) =>
    String.raw`${anyValue}|${fieldsOf(value)}|expect\.objectContaining\( ?${fieldsOf(value)},? ?\)`;
  return anyOf(
    `${OK}${isOfType}${END}`,
    `${EQUAL}(?:typeof ${SUBJECT}, ?${TYPE_NAME}|${isOfType}, ?true)${END}`,
    String.raw`expect\(typeof ${SUBJECT}\)\.to(?:Be|Equal)\(${TYPE_NAME}\)`,
    String.raw`expect\(${isOfType}\)\.toBe(?:\(true\)|Truthy\(\))`,
    String.raw`${EXPECT}\.to(?:BeTypeOf\(${TYPE_NAME}|BeInstanceOf\(${type})\)`,
    String.raw`${EXPECT}\.to(?:(?:Strict)?Equal|MatchObject)\( ?(?:${shapeOf(shapeOf(anyValue))}),? ?\)`,
    String.raw`${EXPECT}\.toHaveProperty\(${TEXT}, ?${anyValue}\)`,
    String.raw`(?:assert isinstance|assertIsInstance)\(${SUBJECT}, ?\(?${type}(?: ?[,|] ?${type})*\)?\)${PYTHON_END}`,
    String.raw`assert all\(isinstance\(\w+, ?${type}\) for \w+ in ${SUBJECT}\)${PYTHON_END}`,
    String.raw`assert type\(${SUBJECT}\) (?:is|==) ${type}\b${PYTHON_END}`,
  );
}

/** Every check of a type has one of these. Most tests have none, and are spared the long patterns. */
const MENTIONS_TYPE = /typeof|instance|isArray|Number\.is|expect\.any|type\(/i;
const TYPE_CHECKS = { built_in: typeChecks(BUILT_IN), any: typeChecks(ANY_CLASS) };
const PRESENCE_CHECK = anyOf(
  String.raw`${EXPECT}\.(?:(?:toBeDefined|not\.toBe(?:Null|Undefined))\(\)|toHaveProperty\(${TEXT}\)|toBeGreaterThan(?:OrEqual)?\(0\))`,
  `${OK}${SUBJECT} ?(?:>=? ?0|!==? ?(?:null|undefined|''|""))${END}`,
  String.raw`assert(?:\.not(?:Strict)?Equal\(${SUBJECT}, ?(?:null|undefined)|IsNotNone\(${SUBJECT})${END}`,
  String.raw`assert (?:len\(${SUBJECT}\) >=? 0(?!\.)|${SUBJECT} (?:is not None|>= 0(?!\.)|!= (?:''|""))|hasattr\(${SUBJECT}, ?${TEXT}\))${PYTHON_END}`,
);
export const TRUTH_CHECK = anyOf(
  String.raw`${EXPECT}\.toBeTruthy\(\)`,
  `${OK}${SUBJECT}${END}`,
  `assert ${SUBJECT}(?= +assert | *$)`,
);
const KEY_CHECK = anyOf(
  `${OK}${TEXT} in ${SUBJECT}${END}`,
  `assert ${TEXT} in ${SUBJECT}${PYTHON_END}`,
  String.raw`assertIn\(${TEXT}, ?${SUBJECT}\)`,
);

/** One assertion for each part of a conjunction. A type that may also be null is still only a type. */
const oneByOne = ({ file, body }: Declaration) =>
  file.endsWith('.py')
    ? body.replace(/(?<=assert )\w+ is None or (?=isinstance)/g, '').replaceAll(' and ', ' assert ')
    : body.replace(/(?<=\()\w+ ===? (null|undefined) \|\| (?=typeof)/g, '').replaceAll(' && ', '); assert.ok(');

const subjectOf = (groups: unknown[]) => String(groups.find((group) => typeof group === 'string'));
const rootOf = (subject: string) => subject.replace(/[.[(].*/, '');

/** Whether all that a test asserts is that values are of certain types, and that those values are there. */
export function checksOnlyTypes(declaration: Declaration, types: keyof typeof TYPE_CHECKS): boolean {
  if (!MENTIONS_TYPE.test(declaration.body)) return false;
  const assertions = oneByOne(declaration);
  const checks = [...assertions.matchAll(TYPE_CHECKS[types])];
  const roots = new Set(checks.map((check) => rootOf(subjectOf(check.slice(1)))));
  // That a boolean is truthy is its whole value.
  const typed = new Set(checks.filter(([check]) => !/bool/i.test(check)).map((check) => subjectOf(check.slice(1))));
  // To be in a text or a list is to have a value, so the subject must be known to have keys.
  const keyed = new Set(
    checks.flatMap(([check, ...groups]) =>
      /\bdict\b/.test(check) ? subjectOf(groups) : (/^(.+)(?:\.\w+|\[['"].*\])$/.exec(subjectOf(groups))?.[1] ?? []),
    ),
  );
  const body = assertions
    .replace(TRUTH_CHECK, (check, ...groups) => (typed.has(subjectOf(groups)) ? '' : check))
    .replace(TYPE_CHECKS[types], '')
    .replace(KEY_CHECK, (check, ...groups) => (keyed.has(subjectOf(groups)) ? '' : check))
    .replace(PRESENCE_CHECK, (check, ...groups) => (roots.has(rootOf(subjectOf(groups))) ? '' : check));
  return checks.length > 0 && assertsNothing({ ...declaration, body });
}

/** Whether all that a test asserts is that values are there, not empty, or of built-in types. */
export const checksOnlyPresence = (declaration: Declaration): boolean =>
  assertsNothing({
    ...declaration,
    body: declaration.body.replace(TYPE_CHECKS.built_in, '').replace(PRESENCE_CHECK, ''),
  });
