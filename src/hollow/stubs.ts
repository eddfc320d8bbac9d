import type { Declaration, Language } from './language.ts';
import { field, kindOf, type Node, outermost, partsOf, tokensOf } from './syntax.ts';

const ONLY_FAILS = /^(throw|raise|panic)$/;
const RETURNS_NOTHING = /^(pass|\.\.\.|(return)?(null|undefined|None|nil|0|[Ff]alse|\[\]|NotImplemented)*)$/;
const FAILS = /^(throw|raise|panic)\b|^return .*\b(errors\.New|fmt\.Errorf)\(/;
const UNFINISHED_ERROR = /[Nn]ot ?([Yy]et )?[Ii]mplemented|[Uu]nimplemented|['"]TODO['":]/;
const UNFINISHED_COMMENT = /(\/[/*]|#|""")\s*(TODO|FIXME|[Ss]tub|[Pp]laceholder)\b/;

/** A number other than zero, or text that is not empty. */
const A_VALUE = /[1-9]|['"`]\w/;
const KEY = /['"]\w+['"]:/g;
const VARIABLES = ['identifier', 'shorthand_property_identifier', 'this'];
/** A parameter that is marked as unused, or that a framework passes whether it is wanted or not. */
const IMPOSED = /^(_|\*|\.\.\.)|^(req|request|res|response|ctx|context|event|c|r|w)$/;

export const bodyOf = ({ node }: Declaration): Node => field(node, 'body') ?? node;

function statementsOf(declaration: Declaration): Node[] {
  const body = bodyOf(declaration);
  const isDocstring = (node: Node) => node.is('expression_statement') && partsOf(node)[0]?.is('string');
  return (kindOf(body).endsWith('block') ? partsOf(body) : [body])
    .flatMap((node) => (node.is('statement_list') ? partsOf(node) : node))
    .filter((node) => !isDocstring(node));
}

/** A scaffold has no behaviour to go back to: it would crash every test, or fail one that only checks for a value. */
export function isScaffold(old: Declaration): boolean {
  if (old.kind !== 'function') return false;
  const [only, ...others] = statementsOf(old).map((node) => tokensOf(node));
  return !only || (others.length === 0 && (ONLY_FAILS.test(only[0] ?? '') || RETURNS_NOTHING.test(only.join(''))));
}

/**
 * A stub says that it is unfinished, and only fails or gives a blank answer. It is hollow already, so a stand-in in its
 * place would only upset the tests that were fitted to it.
 */
export function isStub(declaration: Declaration): boolean {
  if (declaration.kind !== 'function') return false;
  const [only, ...others] = statementsOf(declaration);
  if (others.length > 0) return false;
  const fails = only !== undefined && FAILS.test(only.text());
  if (fails && UNFINISHED_ERROR.test(only.text())) return true;
  const isBlank = !only || (outermost(only, VARIABLES).length === 0 && !A_VALUE.test(only.text().replace(KEY, '')));
  return (fails || isBlank) && UNFINISHED_COMMENT.test(declaration.node.text());
}

/** Whether a function asks for arguments and only returns a literal. A method may have to, as one of several kinds. */
export function ignoresArguments(declaration: Declaration, language: Language): boolean {
  const { kind, owner, node, whole } = declaration;
  if (kind !== 'function' || (owner && !/^[^({]*\bstatic\b/.test(whole.text()))) return false;
  const [only, ...others] = statementsOf(declaration);
  if (!only || others.length > 0 || outermost(only, VARIABLES).length > 0) return false;
  return language.signature(node).parameters.some(({ name }) => !IMPOSED.test(name));
}
