import { anyOf, END, EXPECT, OK, PYTHON_END, SUBJECT, TEXT } from './check-syntax.ts';
import type { Declaration } from './declaration.ts';
import { checksOnlyPresence } from './weak-checks.ts';

/** Zero is left out: that a program's exit status is not 0 is all that a requirement to fail asks for. */
const NUMBER = String.raw`(?:[1-9]\d*|(?:http\.Status|HttpStatus\.|HTTPStatus\.|StatusCodes\.|status\.HTTP_)\w+)(?![\w.])`;
const SUCCESS_OR_FAILURE = String.raw`[[({](?=[\d, ]*\b2\d\d\b)(?=[\d, ]*\b[45]\d\d\b)[\d, ]+[\])}]`;
const GO_FAILURE = String.raw`\{ ?t\.\w+\((?:[^()]|\([^()]*\))*\) ?\}`;
const GO_NO_ERROR = anyOf(`if err != nil ${GO_FAILURE}`, String.raw`(?:assert|require)\.NoError\(t, err\)`);

const RULES_OUT = anyOf(
  String.raw`${EXPECT}\.not\.to(?:Be|Equal|StrictEqual)\(${NUMBER}\)`,
  String.raw`assert(?:\.not(?:Strict)?|Not)Equal\(${SUBJECT}, ?${NUMBER}${END}`,
  String.raw`(?:assertNotEquals\(|(?:assert|require)\.NotEqual\(t, )${NUMBER}, ?${SUBJECT}${END}`,
  `${OK}${SUBJECT} ?!==? ?${NUMBER}${END}`,
  String.raw`assert ${SUBJECT} (?:!= ${NUMBER}|not in [[({](?:${NUMBER},? ?)+[\])}])${PYTHON_END}`,
  `if ${SUBJECT} == ${NUMBER} ${GO_FAILURE}`,
  String.raw`expect\(${SUCCESS_OR_FAILURE}\)\.toContain\(${SUBJECT}\)`,
  String.raw`${OK}${SUCCESS_OR_FAILURE}\.includes\(${SUBJECT}\)${END}`,
  `assert ${SUBJECT} in ${SUCCESS_OR_FAILURE}${PYTHON_END}`,
);

const NAMES = String.raw`[[{] ?(?:${TEXT},? ?)+[\]}](?:\.sort\(\))?`;
const SCRIPT_KEYS = String.raw`Object\.keys\(${SUBJECT}\)(?:\.(?:sort|toSorted)\(\))?`;
const PYTHON_KEYS = String.raw`(?:(?:set|sorted|list)\(${SUBJECT}\)|${SUBJECT}\.keys\(\))`;
const LISTS_KEYS = anyOf(
  String.raw`expect\(${SCRIPT_KEYS}\)\.to(?:(?:Strict)?Equal|Contain|HaveLength)\( ?(?:${NAMES}|expect\.arrayContaining\(${NAMES}\)|${TEXT}|\d+),? ?\)`,
  String.raw`assert\.deep(?:Strict)?Equal\( ?${SCRIPT_KEYS}, ?${NAMES}${END}`,
  `assert (?:${PYTHON_KEYS} [=>]= ${NAMES}|${NAMES} [=<]= ${PYTHON_KEYS})${PYTHON_END}`,
  String.raw`assert(?:Count|Set|List)?Equal\( ?${PYTHON_KEYS}, ?${NAMES}${END}`,
);

/** Whether a test makes such a check, and none that says more than that a value is there. */
function checksOnly(check: RegExp, declaration: Declaration): boolean {
  const rest = declaration.body.replace(check, '');
  return rest !== declaration.body && checksOnlyPresence({ ...declaration, body: rest.replace(GO_NO_ERROR, '') });
}

/** Whether a test only asks that a number is not some other, or takes a status of success and of failure alike. */
export const onlyRulesOut = (declaration: Declaration): boolean => checksOnly(RULES_OUT, declaration);

/** Python's `set(result)` may as well hold the items of a list, so this needs a twist run to confirm it. */
export const checksOnlyKeys = (declaration: Declaration): boolean => checksOnly(LISTS_KEYS, declaration);
