import { createHash } from 'node:crypto';
import { type Edit, insert, replace, wrap } from '../edits.ts';
import type { Declaration, Language, OldText, Signature, Tree } from '../language.ts';
import { isCheck } from '../result-type.ts';
import { endOf, field, fieldText, type Node, outermost, partsOf, withoutSpace } from '../syntax.ts';
import { outline } from './outline.ts';
import { SUPPORT_IMPORTS, supportCode } from './support.ts';

const FUNCTIONS = ['function_declaration', 'method_declaration', 'func_literal'];

const ZERO_VALUES = [
  [/^(u?int\d*|float\d+|byte|rune|time\.Duration)$/, '0'],
  [/^string$/, '""'],
  [/^bool$/, 'false'],
  [/^(\*|\[\]|map\[|func\(|(error|any)$)/, 'nil'],
] as const;

export const go: Language = {
  name: 'Go',
  compiled: true,
  lineComment: '//',
  outline,
  signature,
  disable,
  restore,
  extendsResult: (now, old) => !old.includes(',') && now === (old ? `${old},error` : 'error'),
  placeholder: ({ type }) => ZERO_VALUES.find(([types]) => types.test(type))?.[1] ?? null,
  alwaysImportable: (module) => !/^[^/]*\./.test(module),
  importsAt,
  preamble: (root) => insert(importsAt(root), `; ${SUPPORT_IMPORTS}`),
  appendix: (tree, file) => supportCode(tree, prefixOf(file)),
};

function importsAt(root: Node): number {
  return endOf(partsOf(root)[0] ?? root);
}

/** Each file carries its own support code, since build tags may leave any other file out of the package. */
const prefixOf = (file: string) => `surety${createHash('sha256').update(file).digest('hex').slice(0, 8)}`;

function parametersIn(list: Node | null): Signature['parameters'] {
  return partsOf(list).flatMap((declaration) => {
    const type = (declaration.is('variadic_parameter_declaration') ? '...' : '') + fieldText(declaration, 'type');
    const names = declaration.fieldChildren('name').filter((name) => name.is('identifier'));
    if (names.length === 0) return [{ node: declaration, name: '_', type: `unnamed ${withoutSpace(type)}` }];
    return names.map((node) => ({ node, name: node.text(), type: withoutSpace(type) }));
  });
}

function resultsOf(fn: Node): string[] {
  const result = field(fn, 'result');
  if (!result?.is('parameter_list')) return result ? [withoutSpace(result.text())] : [];
  return parametersIn(result).map(({ type }) => type.replace('unnamed ', ''));
}

function signature(fn: Node): Signature {
  return {
    parameters: parametersIn(field(fn, 'parameters')),
    result: withoutSpace(fieldText(fn, 'type_parameters')) + resultsOf(fn).join(),
  };
}

/** The body becomes a closure, which keeps its imports in use and tells the support code the result types. */
function disable({ kind, name, node }: Declaration, _tree: Tree, file: string): Edit[] {
  if (kind === 'type') return [];
  return outermost(node, FUNCTIONS).flatMap((fn) => {
    const body = field(fn, 'body');
    const result = fieldText(fn, 'result');
    const names = signature(fn).parameters.flatMap(({ name }) => (name === '_' ? [] : [`, ${name}`]));
    // From any other function, an error would only stop a test on its way to what it checks.
    const refuses = resultsOf(fn).join() === 'error' && isCheck(name);
    const open = `{ ${result ? 'return ' : ''}${prefixOf(file)}Call(${refuses}, func() ${result} `;
    return body ? wrap(body, open, `${names.join('')}).(func() ${result})() }`) : [];
  });
}

function restore(now: Declaration, old: Declaration, text: OldText): Edit[] | null {
  if (now.kind === 'value') return restoreValue(now, old, text);
  const [body, oldBody] = [field(now.node, 'body'), field(old.node, 'body')];
  if (!body || !oldBody || Boolean(now.owner) !== Boolean(old.owner)) return null;
  const [receiver, oldReceiver] = [now, old].map(({ node }) => field(partsOf(field(node, 'receiver'))[0], 'name'));
  if (oldReceiver && !receiver) return null;
  const [result, oldResult] = [field(now.node, 'result'), field(old.node, 'result')];
  const gainedError = resultsOf(now.node).length > resultsOf(old.node).length;
  const oldCall = `func() ${oldResult ? text(oldResult) : ''} ${text(oldBody)}()`;
  const withNoError = oldResult ? `return ${oldCall}, nil }` : `${oldCall}; return nil }`;
  // The new body stays, in a closure that is never called, because an unused import does not compile.
  const header = `func${fieldText(now.node, 'parameters')} ${result?.text() ?? ''}`;
  return [
    ...(receiver && oldReceiver ? [replace(receiver, oldReceiver.text())] : []),
    ...(result && oldResult && !gainedError ? [replace(result, text(oldResult))] : []),
    ...wrap(
      body,
      `{ _ = func${fieldText(now.node, 'receiver') || '()'} { _ = ${header} `,
      ` }; ${gainedError ? withNoError : text(oldBody).slice(1)}`,
    ),
  ];
}

function restoreValue(now: Declaration, old: Declaration, text: OldText): Edit[] | null {
  const hasValue = ({ node }: Declaration) => node.parent()?.is('expression_list');
  if (!hasValue(now) || !hasValue(old) || (now.whole.is('const_declaration') && !old.whole.is('const_declaration'))) {
    return null;
  }
  const mayUseImports = outermost(now.node, ['selector_expression', 'qualified_type']).length > 0;
  const keepImports = `; func _() { const iota = 0; _ = ${now.node.text()} }`;
  return [replace(now.node, text(old.node)), ...(mayUseImports ? [insert(endOf(now.whole), keepImports)] : [])];
}
