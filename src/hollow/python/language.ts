import { type Edit, insert, replace, wrap } from '../edits.ts';
import type { Declaration, Language, OldText, Signature, Tree } from '../language.ts';
import { asksQuestion, isCheck } from '../result-type.ts';
import { endOf, field, hasChild, indentOf, type Node, outermost, partsOf, reindent, startOf } from '../syntax.ts';
import { outline } from './outline.ts';
import { isVoid, resultType } from './result-type.ts';
import { SUPPORT_CODE } from './support.ts';

/** They decide how a function is called, so callers at head rely on them. */
const CALLING_DECORATORS = /^@(\w+\.)?(staticmethod|classmethod|property|cached_property|setter|deleter)\b/;

export const python: Language = {
  name: 'Python',
  compiled: false,
  lineComment: '#',
  outline,
  signature,
  disable,
  restore,
  placeholder: ({ name }) => `${name}=None`,
  alwaysImportable: () => true,
  preamble(root) {
    const isPrologue = (node: Node) => node.is('future_import_statement') || partsOf(node)[0]?.is('string');
    return insert(startOf(partsOf(root).find((node) => !isPrologue(node)) ?? root), SUPPORT_CODE);
  },
};

const decoratorsOf = (fn: Node) => partsOf(fn.parent()).filter((part) => part.is('decorator'));

function signature(fn: Node): Signature {
  const parameters = partsOf(field(fn, 'parameters'))
    .filter((node) => !node.is('keyword_separator') && !node.is('positional_separator'))
    .map((node) => {
      const name = node.text().replace(/\s*[:=].*/s, '');
      return { node, name, type: name.replace(/[^*]/g, ''), fallback: field(node, 'value') };
    });
  const calling = decoratorsOf(fn).map((decorator) => CALLING_DECORATORS.exec(decorator.text())?.[2] ?? '');
  return { parameters, result: calling.join('').replace('cached_', '') };
}

/** An innermost decorator does it, which leaves the body, the signature and the docstring as they are. */
function disable(declaration: Declaration, tree: Tree): Edit[] {
  const { kind, node } = declaration;
  if (kind === 'type') return [];
  if (!node.is('function_definition')) {
    return outermost(node, ['lambda']).flatMap((lambda) => wrap(lambda, `_surety_${tree}(`, ')'));
  }
  return [insert(startOf(node), `@_surety_${decoratorFor(declaration, tree)}\n${indentOf(node)}`)];
}

function decoratorFor({ kind, name, node }: Declaration, tree: Tree): string {
  if (kind === 'constructor') return `constructor(${tree === 'twist' ? 'True' : 'False'})`;
  if (isVoid(node) && !isCheck(name) && !name.startsWith('__')) return `procedure(_surety_${tree})`;
  const type = resultType(node);
  if (tree === 'hollow') return type ? `hollow_as(lambda: ${type})` : 'hollow';
  return type === 'bool' || asksQuestion(name) ? 'twist_predicate' : 'twist';
}

function restore(now: Declaration, old: Declaration, text: OldText): Edit[] | null {
  const indent = indentOf(now.whole);
  const moved = (node: Node) => reindent(old.whole, text(node), indent);
  if (!now.node.is('function_definition')) {
    const isValue = now.node.parent()?.is('assignment');
    return [replace(now.node, isValue ? `(${text(old.node)})` : moved(old.node))];
  }
  const [body, oldBody] = [field(now.node, 'body'), field(old.node, 'body')];
  const colon = now.node.children().findLast((child) => child.is(':'));
  if (!body || !oldBody || !colon || (hasChild(old.node, 'async') && !hasChild(now.node, 'async'))) return null;
  const isOneLine = indentOf(oldBody) === indentOf(old.node);
  const bodyIndent = isOneLine ? `${indent} ` : indent + indentOf(oldBody).slice(indentOf(old.node).length);
  const decorators = decoratorsOf(old.node).map((decorator) => `${moved(decorator)}\n${indent}`);
  return [
    { start: startOf(now.whole), end: startOf(now.node), text: decorators.join('') },
    { start: endOf(colon), end: endOf(body), text: `\n${bodyIndent}${moved(oldBody)}` },
  ];
}
