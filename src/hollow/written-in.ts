import type { Declaration, Language } from './language.ts';
import { bodyOf, statementsOf, UNFINISHED_COMMENT, VARIABLES } from './stubs.ts';
import { kindOf, type Node, outermost, partsOf } from './syntax.ts';

/** A parameter that is marked as unused, or that a framework passes whether it is wanted or not. */
const IMPOSED = /^(_|\*|\.\.\.)|^(req|request|res|response|ctx|context|event|props|args|argv|cmd|c|r|w)$/;
const LOGS = /^(console\.\w+|log(ger|ging)?\.\w+|print|fmt\.Print\w*|System\.out\.\w+)\(/;
const ONLY_SUCCEEDS = /^return( 0| nil| None)?;?$/;
const CALLS = ['call', 'call_expression', 'new_expression', 'method_invocation', 'object_creation_expression'];
const ONLY_WRAPS = /^(Promise\.resolve|new Date|Date\.now|datetime\.now|time\.Now|(List|Map|Set|Optional)\.of)\(/;
const NAMES = [...VARIABLES, 'shorthand_property_identifier_pattern'];
const HOLDS_AS_IT_IS = /^(pair|object|literal_element|return_statement)$/;

const callsOut = (node: Node): boolean =>
  outermost(node, CALLS).some((call) => !ONLY_WRAPS.test(call.text()) || partsOf(call).some(callsOut));

const onlyLogs = (statement: Node) =>
  LOGS.test(statement.text()) && !outermost(statement, CALLS).flatMap(partsOf).some(callsOut);

/** The statements of a function that does no more than log, name values and return one. Otherwise null. */
function idleStatements(declaration: Declaration): Node[] | null {
  const all = statementsOf(declaration);
  const statements = all.filter((statement) => !onlyLogs(statement));
  const last = statements.at(-1);
  // What a command prints is its answer.
  if (statements.length < all.length && ONLY_SUCCEEDS.test(last?.text() ?? '')) return null;
  const returns = last?.is('return_statement') || last?.id() === bodyOf(declaration).id();
  const isIdle = returns && statements.slice(0, -1).every(bindsLocal) && !statements.some(callsOut);
  return isIdle ? statements : null;
}

/** Outside Python, a bare assignment changes something that outlives the call. */
const bindsLocal = (statement: Node) =>
  kindOf(statement).endsWith('declaration') ||
  (kindOf(partsOf(statement)[0]) === 'assignment' && /^\w+ =/.test(statement.text()));

/**
 * Whether a function asks for arguments and answers without them. A method may have to, as one of several kinds, and
 * so may a handler. One that says that it is unfinished has no such excuse, even if it hands an argument back.
 */
export function isCanned(declaration: Declaration, language: Language): boolean {
  const { kind, owner, node, whole } = declaration;
  const statements = kind === 'function' && idleStatements(declaration);
  if (!statements) return false;
  const parameters = language.signature(node).parameters.filter(({ name }) => name !== 'self');
  const declared = parameters.flatMap((parameter) => outermost(parameter.node, NAMES)).map((name) => name.text());
  const inputs = new Set([...declared, 'this', 'self', 'arguments']);
  const reads = statements
    .flatMap((statement) => outermost(statement, NAMES))
    .filter((name) => inputs.has(name.text()));
  if (UNFINISHED_COMMENT.test(node.text()))
    return parameters.length > 0 && reads.every((read) => HOLDS_AS_IT_IS.test(kindOf(read.parent())));
  const isMethod = owner !== '' && !/^[^({]*\bstatic\b/.test(whole.text());
  return !isMethod && reads.length === 0 && parameters.some(({ name }) => !IMPOSED.test(name));
}

/** Whether a function ends by returning an object or a dict whose keys are all written out. */
export function hasFixedKeys(declaration: Declaration): boolean {
  let result = statementsOf(declaration).at(-1);
  while (/^(return_statement|parenthesized_expression)$/.test(kindOf(result))) [result] = partsOf(result);
  const isWrittenOut = (entry: Node) =>
    entry.is('shorthand_property_identifier') || /^(string|property_identifier)$/.test(kindOf(partsOf(entry)[0]));
  return /^(object|dictionary)$/.test(kindOf(result)) && partsOf(result).every(isWrittenOut);
}
