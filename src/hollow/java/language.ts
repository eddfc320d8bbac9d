import { posix } from 'node:path';
import { type Edit, insert, replace, wrap } from '../edits.ts';
import type { Declaration, Language, OldText, Signature, Tree } from '../language.ts';
import { endOf, field, fieldText, kindOf, type Node, outermost, partsOf, startOf, withoutSpace } from '../syntax.ts';
import { modifiersOf, outline } from './outline.ts';
import { supportCode } from './support.ts';

const NESTED_CODE = ['lambda_expression', 'class_body'];

export const java: Language = {
  name: 'Java',
  compiled: true,
  namesFilesAfterTypes: true,
  lineComment: '//',
  outline,
  signature,
  disable,
  restore,
  placeholder: ({ type }) => zeroOf(type),
  alwaysImportable(module, root) {
    const organisation = /^package\s+(\w+\.?\w*)/.exec(packageOf(root)?.text() ?? '')?.[1];
    return module.startsWith('java.') || module.startsWith(`${organisation}.`);
  },
  importsAt(root) {
    const declaration = packageOf(root);
    return declaration ? endOf(declaration) : startOf(root);
  },
  appendix: (tree, file) => supportCode(tree, supportOf(file)),
};

function zeroOf(type: string): string {
  if (type === 'boolean') return 'false';
  if (/^(int|long|float|double)$/.test(type)) return '0';
  return /^(byte|short|char)$/.test(type) ? `(${type}) 0` : 'null';
}

const packageOf = (root: Node) => partsOf(root).find((part) => part.is('package_declaration'));

const supportOf = (file: string) => `${posix.parse(file).name.replaceAll('-', '_')}Surety`;

function signature(fn: Node): Signature {
  const parameters = partsOf(field(fn, 'parameters')).flatMap((parameter) => {
    const spread = parameter.is('spread_parameter') ? partsOf(parameter) : [];
    const node = field(spread.at(-1) ?? parameter, 'name');
    const type = spread.length > 0 ? `${spread.at(-2)?.text()}...` : fieldText(parameter, 'type');
    return node ? [{ node, name: node.text(), type: withoutSpace(type) }] : [];
  });
  const isStatic = /\bstatic\b/.test(modifiersOf(fn));
  return {
    parameters,
    result: withoutSpace(`${isStatic} ${fieldText(fn, 'type_parameters')} ${fieldText(fn, 'type')}`),
  };
}

function disable({ kind, node, whole }: Declaration, tree: Tree, file: string): Edit[] {
  const support = supportOf(file);
  if (kind === 'value' && node.is('lambda_expression')) {
    return wrap(node, `true ? new ${support}.Of<${fieldText(whole, 'type')}>() {}.standIn() : (`, ')');
  }
  const body = field(node, 'body');
  if (kind === 'constructor' && body)
    return [...dropChecks(body), ...(tree === 'twist' ? twistFields(body, support) : [])];
  if (kind !== 'function' || !body) return [];
  const names = signature(node).parameters.map(({ name }) => name);
  // The anonymous object leads the support code to the method, and so to its generic result type.
  const call = `${support}.call(new java.lang.Object() {}, new java.lang.Object[] {${names.join(', ')}})`;
  const exit = fieldText(node, 'type') === 'void' ? `{ ${call}; return; }` : `return ${call};`;
  return [insert(startOf(body) + 1, ` if (true) ${exit}`)];
}

const assignmentsIn = (node: Node) => outermost(node, ['assignment_expression'], NESTED_CODE);

/** A constructor must still set its final fields, so only the statements that cannot set one are silenced. */
function dropChecks(body: Node): Edit[] {
  const statements = partsOf(body).filter(
    (it) => /^(if|expression|assert|for|enhanced_for)_statement$/.test(kindOf(it)) && assignmentsIn(it).length === 0,
  );
  const nullChecks = assignmentsIn(body).flatMap((assignment) => {
    const call = field(assignment, 'right');
    const [checked] = partsOf(field(call, 'arguments'));
    const isCheck = /^(requireNonNull|checkNotNull)$/.test(fieldText(call, 'name'));
    return call && checked && isCheck ? wrap(call, `(${checked.text()}) == null ? null : `, '') : [];
  });
  const silence = (statement: Node) =>
    wrap(statement, 'try { ', ' } catch (java.lang.Exception | java.lang.AssertionError suretyIgnored) {}');
  return [...statements.flatMap(silence), ...nullChecks];
}

/** Whole-number literals are left, since `byte b = 1` compiles only as written. */
function twistFields(body: Node, support: string): Edit[] {
  return assignmentsIn(body)
    .flatMap((assignment) => field(assignment, 'right') ?? [])
    .filter((value) => !/integer_literal|null_literal|lambda|method_reference/.test(kindOf(value)))
    .flatMap((value) => wrap(value, `${support}.wrong(`, ')'));
}

function restore(now: Declaration, old: Declaration, text: OldText): Edit[] | null {
  if (now.kind === 'value') {
    const hasValue = ({ node, whole }: Declaration) => node.id() !== whole.id();
    return hasValue(now) && hasValue(old) ? [replace(now.node, text(old.node))] : null;
  }
  const thrown = ({ node }: Declaration) => partsOf(partsOf(node).find((it) => it.is('throws'))).map((it) => it.text());
  if (thrown(old).some((type) => !thrown(now).includes(type))) return null;
  const [body, oldBody] = [field(now.node, 'body') ?? now.node, field(old.node, 'body') ?? old.node];
  const oldCases = exhaustiveCases(oldBody);
  if (oldCases.length > 0 && exhaustiveCases(body).some((label) => !oldCases.includes(label))) return null;
  if (now.kind === 'function') return [replace(body, text(oldBody))];
  const sets = (code: Node, name: string) =>
    assignmentsIn(code).some((assignment) => fieldText(assignment, 'left').replace(/^this\./, '') === name);
  const differing = finalFieldsBeside(now.whole).filter(({ name }) => sets(body, name) !== sets(oldBody, name));
  if (kindOf(now.node) !== kindOf(old.node) || differing.some(({ name }) => sets(oldBody, name))) return null;
  // A final field that is new must still be set, unless another constructor does it.
  const target = now.kind === 'constructor' ? 'this.' : '';
  const delegates = /^\{\s*this\s*\(/.test(oldBody.text());
  const unset = delegates ? [] : differing.map(({ name, type }) => `${target}${name} = ${zeroOf(type)}; `);
  return [replace(body, `${text(oldBody).slice(0, -1)}${unset.join('')}}`)];
}

/** A switch that gives a value and has no default stops compiling when its enum gains a constant. */
const exhaustiveCases = (body: Node) =>
  outermost(body, ['switch_expression'])
    .filter((it) => !kindOf(it.parent()).endsWith('block'))
    .map((it) => outermost(it, ['switch_label']).map((label) => withoutSpace(label.text())))
    .flatMap((labels) => (labels.includes('default') ? [] : labels));

const finalFieldsBeside = (member: Node) =>
  partsOf(member.parent())
    .filter((it) => it.is('field_declaration') && /\bfinal\b/.test(modifiersOf(it)))
    .flatMap((it) =>
      it.fieldChildren('declarator').map((one) => ({ name: fieldText(one, 'name'), type: fieldText(it, 'type') })),
    );
