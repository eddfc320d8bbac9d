import type { Declaration } from './declaration.ts';
import { assertsNothing, TAUTOLOGY } from './declared-tests.ts';
import { languageOf } from './language.ts';
import { scan } from './scan.ts';

const COMPARISON =
  /\b(assert\.(strict|deep|deepStrict)?[eE]qual|(strict|deep|deepStrict)Equal|assert\.match|assert(Array|List|Dict|Almost)?Equals?|(assert|require)\.Equal)\(|(?<!\.not)\.to(Be|BeCloseTo|(Strict)?Equal|Match(Object)?|Contain(Equal)?|HaveLength)\(|\bassert\b.*(==|['"] in )|\bif .* != (?!nil)/;
const LOOSE = /\b(typeof|instanceof|isArray|catch|except|suppress|recover|return)\b|\btype\(|\bexpect\.any/;

/** Whether the source of a test compares a value, and shows no way to slip past the comparison or settle for a type. */
export function comparesValues({ file, body }: Declaration): boolean {
  const { shape } = scan(body, languageOf(file) ?? 'other');
  return COMPARISON.test(shape.replace(TAUTOLOGY, '')) && !LOOSE.test(shape);
}

/** A name, with any members, calls and indexes after it. */
const VALUE = String.raw`(?:await |new )?[\w$](?:[\w$.]|\[[^\]]*\]|\((?:[^()]|\([^()]*\))*\))*`;
const SUBJECT = `(${VALUE})`;
const TYPE_NAME = `['"](?:number|string|object|function|boolean)['"]`;
const BUILT_IN = '(?:int|float|str|bool|list|dict|tuple|set|Array|Object|Number|String|Function|Promise)';
const END = String.raw`(?:, ?['"][^'"]*['"])?\)`;
const PYTHON_END = String.raw`(?! ?(?:and|or|[=!]=)\b)`;
const OK = String.raw`assert(?:\.ok)?\(`;
const EQUAL = String.raw`assert\.(?:strictE|e)qual\(`;
const IS_OF_TYPE = String.raw`(?:(?:Array\.isArray|Number\.is(?:Finite|Integer))\(${SUBJECT}\)|typeof ${SUBJECT} ?===? ?${TYPE_NAME}|${SUBJECT} instanceof ${BUILT_IN})`;
const anyOf = (...patterns: string[]) => new RegExp(patterns.join('|'), 'g');

const TYPE_CHECK = anyOf(
  `${OK}${IS_OF_TYPE}${END}`,
  `${EQUAL}(?:typeof ${SUBJECT}, ?${TYPE_NAME}|${IS_OF_TYPE}, ?true)${END}`,
  String.raw`expect\(typeof ${SUBJECT}\)\.to(?:Be|Equal)\(${TYPE_NAME}\)`,
  String.raw`expect\(${IS_OF_TYPE}\)\.toBe(?:\(true\)|Truthy\(\))`,
  String.raw`expect\(${SUBJECT}\)\.to(?:BeTypeOf\(${TYPE_NAME}|BeInstanceOf\(${BUILT_IN}|Equal\(expect\.any\(${BUILT_IN}\))\)`,
  String.raw`(?:assert isinstance|assertIsInstance)\(${SUBJECT}, ?\(?${BUILT_IN}(?: ?[,|] ?${BUILT_IN})*\)?\)${PYTHON_END}`,
  String.raw`assert type\(${SUBJECT}\) (?:is|==) ${BUILT_IN}\b${PYTHON_END}`,
);
const PRESENCE_CHECK = anyOf(
  String.raw`expect\(${SUBJECT}\)\.(?:toBeDefined|toBeTruthy|not\.toBe(?:Null|Undefined))\(\)`,
  `${OK}${SUBJECT}${END}`,
  `assert ${SUBJECT} is not None${PYTHON_END}`,
);

const subjectOf = (groups: unknown[]) => groups.find((group) => typeof group === 'string');

/** Whether all that a test asserts is that values are of built-in types, and that those values are there. */
export function checksOnlyTypes(declaration: Declaration): boolean {
  const checks = [...declaration.body.matchAll(TYPE_CHECK)];
  // That a boolean is truthy is its whole value.
  const typed = new Set(checks.filter(([check]) => !check.includes('bool')).map((check) => subjectOf(check.slice(1))));
  const body = declaration.body
    .replace(TYPE_CHECK, '')
    .replace(PRESENCE_CHECK, (check, ...groups) => (typed.has(subjectOf(groups)) ? '' : check));
  return checks.length > 0 && assertsNothing({ ...declaration, body });
}
