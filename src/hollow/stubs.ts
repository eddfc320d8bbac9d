import type { Declaration } from './language.ts';
import { field, kindOf, type Node, outermost, partsOf, tokensOf } from './syntax.ts';

const ONLY_FAILS = /^(throw|raise|panic)$/;
const RETURNS_NOTHING = /^(pass|\.\.\.|(return)?(null|undefined|None|nil|0|[Ff]alse|\[\]|NotImplemented)*)$/;
const FAILS = /^(throw|raise|panic)\b|^return .*\b(errors\.New|fmt\.Errorf)\(/;
const UNFINISHED_ERROR = /[Nn]ot ?([Yy]et )?[Ii]mplemented|[Uu]nimplemented|['"]TODO['":]/;
export const UNFINISHED_COMMENT = /(\/[/*]|#|""")\s*(TODO|FIXME|[Ss]tub|[Pp]laceholder|In a real)\b/;

/** A number other than zero, or text that is not empty. */
const A_VALUE = /[1-9]|['"`]\w/;
const KEY = /['"]\w+['"]:/g;
export const VARIABLES = ['identifier', 'shorthand_property_identifier', 'this'];

export const bodyOf = ({ node }: Declaration): Node => field(node, 'body') ?? node;

export function statementsOf(declaration: Declaration): Node[] {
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
