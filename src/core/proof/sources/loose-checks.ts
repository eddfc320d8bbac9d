import { ARGUMENTS, anyOf, END, EQUAL, EXPECT, OK, PYTHON_END, SUBJECT, TEXT } from './check-syntax.ts';
import type { Declaration } from './declaration.ts';
import { checksOnlyPresence, TRUTH_CHECK } from './weak-checks.ts';

const NAMED_STATUS = String.raw`(?:http\.Status|HttpStatus\.|HTTPStatus\.|StatusCodes\.|status\.HTTP_)\w+`;
/** Zero is left out: that a program's exit status is not 0 is all that a requirement to fail asks for. */
const NUMBER = String.raw`(?:[1-9]\d*|${NAMED_STATUS})(?![\w.])`;
const STATUS = String.raw`(?=\S*(?:[sS]tatus|[cC]ode))${SUBJECT}`;
const GO_FAILURE = String.raw`\{ ?t\.\w+\(${ARGUMENTS}\) ?\}`;

const NOT_A_NUMBER = [
  String.raw`${EXPECT}\.not\.to(?:Be|Equal|StrictEqual)\(${NUMBER}\)`,
  String.raw`assert(?:\.not(?:Strict)?|Not)Equal\( ?${SUBJECT}, ?${NUMBER}${END}`,
  String.raw`(?:assertNotEquals\(|(?:assert|require)\.NotEqual\(t, )${NUMBER}, ?${SUBJECT}${END}`,
  `${OK}${SUBJECT} ?!==? ?${NUMBER}${END}`,
  String.raw`assert ${SUBJECT} (?:!= ${NUMBER}|not in [[({](?:${NUMBER},? ?)+[\])}])${PYTHON_END}`,
  `if (?:[^;{]+; )?${SUBJECT} == ${NUMBER} ${GO_FAILURE}`,
];

const NO_SERVER_ERROR = [
  String.raw`expect\(${STATUS}\)\.toBe(?:LessThan\([56]00|GreaterThanOrEqual\(200)\)`,
  `${OK}(?:${STATUS} >= 200 && )?${STATUS} < [56]00${END}`,
  String.raw`assert (?:200 <= )?${STATUS} < [56]00\b${PYTHON_END}`,
  `if (?:${STATUS} < 200 \\|\\| )?${STATUS} >= 500 ${GO_FAILURE}`,
];

const MIXED_LIST = String.raw`[[({](?=[\d, ]*\b2\d\d\b)(?=[\d, ]*\b[45]\d\d\b)[\d, ]+[\])}]`;
const eitherStatus = (is: string, or: string) =>
  String.raw`${SUBJECT} ${is} 2\d\d(?: ${or} ${SUBJECT} ${is} [23]\d\d)*(?: ${or} ${SUBJECT} ${is} [45]\d\d)+`;
const SUCCESS_OR_FAILURE = [
  String.raw`expect\(${MIXED_LIST}\)\.toContain\(${SUBJECT}\)`,
  String.raw`${EXPECT}\.toBeOneOf\(${MIXED_LIST}\)`,
  String.raw`${OK}(?:${MIXED_LIST}\.includes\(${SUBJECT}\)|${eitherStatus('===?', String.raw`\|\|`)})${END}`,
  `assert (?:${SUBJECT} in ${MIXED_LIST}|${eitherStatus('==', 'or')})${PYTHON_END}`,
  `if (?:[^;{]+; )?${eitherStatus('!=', '&&')} ${GO_FAILURE}`,
];
const RULES_OUT = anyOf(...NOT_A_NUMBER, ...NO_SERVER_ERROR, ...SUCCESS_OR_FAILURE);
/** Each of those has one of these. Most tests have none, and are spared compiling the long pattern. */
const MAY_RULE_OUT = /not|!=|if |2\d\d|[56]00/i;

/** Checks that the request was made and that something came back. */
const GOT_AN_ANSWER = anyOf(
  `if err != nil ${GO_FAILURE}`,
  String.raw`(?:assert|require)\.NoError\(t, err\)`,
  String.raw`expect\(\w+\.(?:body|data|text)\)\.toBeTruthy\(\)`,
  String.raw`${OK}\w+\.(?:body|data|text)${END}`,
);

const NAMES = String.raw`(?:[[{] ?(?:${TEXT},? ?)+[\]}]|\w+)(?:\.sort\(\))?`;
const SCRIPT_KEYS = String.raw`(?:Object\.keys\(${SUBJECT}\)|\w*[kK]eys)(?:\.(?:sort|toSorted)\(\)|\.length)?`;
const PYTHON_KEYS = String.raw`(?:(?:set|sorted|list)\(${SUBJECT}\)|${SUBJECT}\.keys\(\)|\w*keys\b)`;
const LISTS_KEYS = anyOf(
  String.raw`expect\(${SCRIPT_KEYS}\)\.to(?:Be|(?:Strict)?Equal|Contain|HaveLength)\(${ARGUMENTS}\)`,
  String.raw`(?:${EQUAL}|assert\.deep(?:Strict)?Equal\( ?)${SCRIPT_KEYS}${END}`,
  String.raw`${OK}Object\.hasOwn\(${ARGUMENTS}\)${END}`,
  `assert (?:${PYTHON_KEYS} [=>]= ${NAMES}|${NAMES} [=<]= ${PYTHON_KEYS})${PYTHON_END}`,
  String.raw`assert ${NAMES}\.issubset\(${SUBJECT}\)${PYTHON_END}`,
  String.raw`assert(?:Count|Set|List)?Equal\( ?${PYTHON_KEYS}${END}`,
);

/** Whether a test makes such a check, and none that says more than `idle` or that a value is there. */
function checksOnly(check: RegExp, idle: RegExp, declaration: Declaration): boolean {
  const rest = declaration.body.replace(check, '');
  return rest !== declaration.body && checksOnlyPresence({ ...declaration, body: rest.replace(idle, '') });
}

/** Whether a test only asks that a number is not some other, or takes a status of success and of failure alike. */
export const onlyRulesOut = (declaration: Declaration): boolean =>
  MAY_RULE_OUT.test(declaration.body) && checksOnly(RULES_OUT, GOT_AN_ANSWER, declaration);

/** For a test that passed the twist run. Otherwise `set(result)` may hold a list's items, and a truthy value a boolean. */
export const checksOnlyKeys = (declaration: Declaration): boolean => checksOnly(LISTS_KEYS, TRUTH_CHECK, declaration);
