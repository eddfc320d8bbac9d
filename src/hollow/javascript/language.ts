import { isBuiltin } from 'node:module';
import { type Edit, insert, replace, wrap } from '../edits.ts';
import type { Declaration, Language, OldText, Signature, Tree } from '../language.ts';
import { asksQuestion, isCheck } from '../result-type.ts';
import { endOf, field, fieldText, hasChild, kindOf, type Node, outermost, partsOf, startOf } from '../syntax.ts';
import { FUNCTIONS, outline } from './outline.ts';
import { isVoid, resultType } from './result-type.ts';
import { supportCode } from './support.ts';

const CONVERSIONS = ['toString', 'valueOf', '[Symbol.toPrimitive]'];

/** `cast` hides an inserted value from type inference, so that other files see the types that they see at head. */
function dialect(typed: boolean): Language {
  const cast = (code: string, type = 'never') => (typed ? `(${code} as ${type})` : code);

  /** Returns early, under a condition that no compiler sees through. The body stays, with its types and its uses. */
  function returnInstead(fn: Node, code: string): Edit[] {
    const body = bodyOf(fn);
    if (body.is('statement_block')) return wrap(body, `{ if (__surety()) return ${code}; `, ' }');
    return wrap(body, `(__surety() ? ${code} : (`, '))');
  }

  function hollow(fn: Node, name = ''): Edit[] {
    const type = typeOf(fn);
    const standIn = `__surety().hollow(${argumentsOf(fn)}${type ? `, '${type}', () => ${type}` : ''})`;
    if (isProcedure(fn, name)) return returnInstead(fn, cast(`void ${standIn}`));
    return returnInstead(fn, isGenerator(fn) ? cast(`(yield* ${cast(standIn, 'never[]')})`) : cast(standIn));
  }

  function twist(fn: Node, name: string): Edit[] {
    // A handler answers through its response, so there is no returned value to make wrong.
    if (isHandler(fn)) return hollow(fn);
    const body = bodyOf(fn);
    if (isGenerator(fn)) {
      return outermost(body, ['yield_expression'], FUNCTIONS)
        .flatMap(partsOf)
        .flatMap((yielded) => wrap(yielded, '__surety().wrong(', ')'));
    }
    // In one of the two trees a result varies with the arguments, and in the other it does not.
    const varying = typeOf(fn) === 'String' ? '[]' : argumentsOf(fn);
    const callback = signature(fn).parameters.find(({ name }) => /^(cb|callback|done)$/.test(name))?.name;
    const args = callback ? `(${callback} = __surety().wrongCallback(${callback}), ${varying})` : varying;
    const isPredicate = typeOf(fn) === 'Boolean' || asksQuestion(name);
    const gives = isPredicate ? 'answer' : isProcedure(fn, name) ? 'nothing' : 'value';
    const call = `__surety().twist(${args}, '${gives}', ${asyncOf(fn)}() => `;
    const handlers = handlersIn(body).flatMap((handler) => hollow(handler));
    return body.is('statement_block')
      ? wrap(body, `{ return ${call}`, '); }', handlers)
      : wrap(body, call, ')', handlers);
  }

  function disable({ kind, name, node }: Declaration, tree: Tree): Edit[] {
    if (kind === 'type') return [];
    return outermost(node, FUNCTIONS).flatMap((fn) => {
      if (kind === 'constructor' || fieldText(fn, 'name') === 'constructor') return disableConstructor(fn, tree);
      // A function that is called where it is written is part of its module's loading.
      if (kind === 'statement' && isCalledAtOnce(fn)) return [];
      return tree === 'hollow' ? hollow(fn, name) : twist(fn, name);
    });
  }

  function restore(now: Declaration, old: Declaration, text: OldText): Edit[] | null {
    if (now.kind === 'statement' || now.whole.is('enum_assignment')) return [replace(now.node, text(old.node))];
    if (now.kind === 'value') {
      if (now.node.is('variable_declarator') || old.node.is('variable_declarator')) return null;
      return wrap(now.node, `(__surety() ? ${cast(`(${text(old.node)})`)} : (`, '))');
    }
    if (asyncOf(old.node) && !asyncOf(now.node)) return null;
    // A lone parameter with no parentheses has no room for a default or a pattern.
    if (field(now.node, 'parameter') && signature(old.node).parameters.some(({ node }) => !node.isLeaf())) return null;
    const body = text(bodyOf(old.node));
    if (now.kind === 'constructor' || isGenerator(now.node)) return [replace(bodyOf(now.node), body)];
    return returnInstead(now.node, cast(`(${asyncOf(old.node)}() => ${body})()`));
  }

  return {
    name: 'JavaScript',
    compiled: false,
    lineComment: '//',
    outline,
    signature,
    disable,
    restore,
    alwaysImportable: (module) => isBuiltin(module) || /^(@\/|~|#)/.test(module),
    preamble(root) {
      const [first] = root.children();
      // Restored code may not fit the new types. Other files still check against this one's.
      return first?.is('hash_bang_line')
        ? insert(endOf(first), '\n// @ts-nocheck')
        : insert(startOf(root), '// @ts-nocheck\n');
    },
    appendix: () => supportCode(typed),
  };
}

export const javascript = dialect(false);
export const typescript = dialect(true);

const bodyOf = (fn: Node) => field(fn, 'body') ?? fn;
const isGenerator = (fn: Node) => hasChild(fn, '*');
const asyncOf = (fn: Node) => (hasChild(fn, 'async') ? 'async ' : '');

/** One with a capital may be called with `new`. */
const isProcedure = (fn: Node, name: string) =>
  isVoid(fn) && !isGenerator(fn) && /^[a-z_#]/.test(name) && !isCheck(name);

function typeOf(fn: Node): string | undefined {
  const evident = isGenerator(fn) ? undefined : resultType(fn, asyncOf(fn) !== '');
  return evident ?? (CONVERSIONS.includes(fieldText(fn, 'name')) ? 'String' : undefined);
}

function isCalledAtOnce(fn: Node): boolean {
  const parent = fn.parent();
  return kindOf(parent) === 'parenthesized_expression' && kindOf(parent?.parent()) === 'call_expression';
}

function signature(fn: Node): Signature {
  const single = field(fn, 'parameter');
  const parameters = (single ? [single] : partsOf(field(fn, 'parameters'))).flatMap((parameter) => {
    const target = field(parameter, 'pattern') ?? field(parameter, 'left') ?? parameter;
    // Each name that an options object is taken apart into counts as a parameter, with its own default.
    return (target.is('object_pattern') ? partsOf(target) : [parameter]).map((node) => {
      const pattern = field(node, 'pattern') ?? field(node, 'left') ?? node;
      const fallback = node.is('pair_pattern') ? null : (field(node, 'value') ?? field(node, 'right'));
      const type = target.is('object_pattern') ? 'option' : '';
      return { node: fallback ? node : pattern, name: pattern.text(), type, fallback };
    });
  });
  const accessor = ['get', 'set', '*'].filter((keyword) => hasChild(fn, keyword));
  return { parameters, result: accessor.join() };
}

function argumentsOf(fn: Node): string {
  const names = signature(fn).parameters.map(({ name }) => name);
  return `[${names.filter((name) => /^(\.\.\.)?[\p{ID_Continue}$]+$/u.test(name) && name !== 'this').join(', ')}]`;
}

function isHandler(fn: Node): boolean {
  const call = kindOf(fn.parent()) === 'arguments' ? fn.parent()?.parent() : null;
  if (
    call &&
    /\bhttps?\.createServer$|^createServer$/.test(fieldText(call, 'function')) &&
    signature(fn).parameters.length === 2
  )
    return true;
  const [request, response] = signature(fn).parameters;
  return /^_?(req|request)?$/.test(request?.name ?? '') && /^(res|response|reply)$/.test(response?.name ?? '');
}

const handlersIn = (node: Node): Node[] =>
  outermost(node, FUNCTIONS).flatMap((fn) => (isHandler(fn) ? [fn] : handlersIn(bodyOf(fn))));

/** A constructor still builds its object, but refuses nothing. Under twist, the fields that it set are made wrong. */
function disableConstructor(fn: Node, tree: Tree): Edit[] {
  const body = bodyOf(fn);
  const statements = partsOf(body);
  const superCall = statements.find((statement) => /^super\s*\(/.test(statement.text()));
  const checksBeforeSuper = statements
    .filter((statement) => superCall && statement.is('if_statement') && startOf(statement) < startOf(superCall))
    .flatMap((statement) => wrap(statement, 'try { ', ' } catch {}'));
  return [
    ...checksBeforeSuper,
    insert(superCall ? endOf(superCall) : startOf(body) + 1, '; try { '),
    insert(endOf(body) - 1, ` } catch {} ${tree === 'twist' ? '__surety().wrong(this); ' : ''}`),
  ];
}
