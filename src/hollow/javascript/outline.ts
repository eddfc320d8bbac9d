import type { Declaration } from '../language.ts';
import { codeOf, field, fieldText, hasChild, identifiersIn, kindOf, type Node, outermost, partsOf } from '../syntax.ts';

export const FUNCTIONS = [
  'function_declaration',
  'generator_function_declaration',
  'function_expression',
  'generator_function',
  'arrow_function',
  'method_definition',
];
const CLASSES = ['class_declaration', 'abstract_class_declaration', 'class'];
const WRAPPERS = ['parenthesized_expression', 'as_expression', 'satisfies_expression'];
const INERT =
  /^(hash_bang_line|empty_statement|ambient_declaration|decorator|string|ERROR)$|signature$|^(interface|type_alias)_/;
const EXPORTS = /^(module\.exports|exports)\b\.?/;

type Place = Pick<Declaration, 'name' | 'owner' | 'whole' | 'exposed' | 'alone' | 'marks'>;

export function outline(root: Node): Declaration[] {
  const exported = exportedNames(root);
  const isCommonJs = !hasChild(root, 'export_statement');
  return partsOf(root)
    .flatMap((node) => statement(node, { name: 'default', owner: '', whole: node, exposed: false }))
    .map((it) => {
      if (it.exposed || it.imports || !exported.has(it.owner.split('.')[0] || it.name)) return it;
      const exports = isCommonJs ? `module.exports.${it.name} = ${it.name};` : `export { ${it.name} };`;
      return { ...it, exposed: true, ...(!it.owner && { alone: `${it.alone ?? it.whole.text()}\n${exports}` }) };
    });
}

/** Names exported apart from their declarations. */
function exportedNames(root: Node): Set<string> {
  const lists = partsOf(root).filter((node) =>
    node.is('export_statement') ? !field(node, 'declaration') : EXPORTS.test(node.text()),
  );
  const kinds = ['identifier', 'shorthand_property_identifier'];
  return new Set(lists.flatMap((list) => outermost(list, kinds, FUNCTIONS)).map((name) => name.text()));
}

function statement(node: Node, place: Place): Declaration[] {
  const kind = kindOf(node);
  const named = { ...place, name: fieldText(node, 'name') || place.name };
  if (INERT.test(kind)) return [];
  if (FUNCTIONS.includes(kind) || CLASSES.includes(kind)) return value(node, named);
  switch (kind) {
    case 'import_statement':
      return imports(node);
    case 'export_statement': {
      const [declaration, exported] = [field(node, 'declaration'), field(node, 'value')];
      if (declaration) return statement(declaration, { ...place, exposed: true });
      return exported && !exported.is('identifier') ? value(exported, { ...place, exposed: true }) : [];
    }
    case 'lexical_declaration':
    case 'variable_declaration':
      return partsOf(node).flatMap((declarator) => variable(declarator, place));
    case 'internal_module':
    case 'module':
      return partsOf(field(node, 'body')).flatMap((it) => statement(it, { ...inside(named, it), exposed: false }));
    case 'enum_declaration':
      return [{ ...named, kind: 'type', node }, ...members(field(node, 'body'), named)];
    case 'expression_statement':
      return partsOf(node).flatMap((expression) => statement(expression, place));
    case 'assignment_expression':
      return assignment(node, place);
    default:
      return isEntryPoint(node) ? [] : [{ ...place, kind: 'statement', name: describe(node), node }];
  }
}

const isEntryPoint = (node: Node) =>
  /require\.main|import\.meta\.(main|url)|process\.argv\[1\]/.test(fieldText(node, 'condition'));

/** `app.get('/orders'`, say: enough to find the same statement in another version. */
function describe(node: Node): string {
  const [first] = partsOf(field(node, 'arguments'));
  const start = /^[\w$.]*/.exec(node.text())?.[0] || 'a statement';
  return first?.is('string') ? `${start}(${first.text()})` : start;
}

function variable(declarator: Node, place: Place): Declaration[] {
  const [target, initial] = [field(declarator, 'name'), field(declarator, 'value')];
  if (!target) return [];
  const module = /^require\(['"]([^'"]+)['"]\)[\w.]*$/.exec(initial?.text() ?? '')?.[1];
  if (!initial || !module) {
    const alone = `${place.exposed ? 'export ' : ''}${declarator.parent()?.child(0)?.text()} ${codeOf(declarator)};`;
    return value(initial ?? declarator, { ...place, name: target.text(), alone });
  }
  const bindings = target.is('object_pattern') ? partsOf(target) : [target];
  return bindings.map((binding) => {
    const pattern = binding === target ? binding.text() : `{ ${binding.text()} }`;
    return imported(place.whole, binding, module, `const ${pattern} = ${initial.text()};`);
  });
}

function assignment(node: Node, place: Place): Declaration[] {
  const [target, assigned] = [fieldText(node, 'left'), field(node, 'right')];
  if (!assigned || (EXPORTS.test(target) && assigned.is('identifier'))) return [];
  const name = target.replace(EXPORTS, '').replace(/^.*\.prototype\./, '') || 'default';
  return value(assigned, { ...place, name, exposed: true });
}

function imports(node: Node): Declaration[] {
  const source = fieldText(node, 'source');
  const clause = partsOf(node).find((part) => part.is('import_clause'));
  const from = node.text().slice(node.text().lastIndexOf(source));
  const keyword = hasChild(node, 'type') ? 'import type' : 'import';
  return partsOf(clause)
    .flatMap((part) => (part.is('named_imports') ? partsOf(part) : [part]))
    .map((binding) => {
      const names = binding.is('import_specifier') ? `{ ${binding.text()} }` : binding.text();
      return imported(node, binding, source.slice(1, -1), `${keyword} ${names} from ${from}`);
    });
}

function imported(whole: Node, binding: Node, module: string, alone: string): Declaration {
  const name = identifiersIn(binding).at(-1)?.text() ?? '';
  return { kind: 'import', name, owner: '', node: binding, whole, exposed: false, alone, imports: { module } };
}

function value(node: Node, place: Place): Declaration[] {
  const core = unwrap(node);
  if (FUNCTIONS.includes(kindOf(core))) {
    const isConstructor = place.name === 'constructor' || (!place.owner && setsFieldsOfThis(core, place.name));
    return [{ ...place, kind: isConstructor ? 'constructor' : 'function', node: core }];
  }
  if (CLASSES.includes(kindOf(core))) {
    const marks = [...partsOf(place.whole), ...partsOf(core)].filter((it) =>
      /^(decorator|class_heritage)$/.test(kindOf(it)),
    );
    return [
      { ...place, kind: 'type', node: core, marks: marks.map((it) => it.text()).join() },
      ...members(field(core, 'body'), place),
    ];
  }
  if (core.is('object') && (place.name === 'default' || partsOf(core).some(isBehaviour))) return members(core, place);
  return [{ ...place, kind: 'value', node }];
}

const setsFieldsOfThis = (fn: Node, name: string) =>
  !fn.is('arrow_function') && /^[A-Z]/.test(name) && /\bthis\.\w+\s*=[^=]/.test(fn.text());

const isBehaviour = (member: Node) =>
  member.is('shorthand_property_identifier') || outermost(member, FUNCTIONS).length > 0;

function unwrap(node: Node): Node {
  const frozen = fieldText(node, 'function') === 'Object.freeze' ? field(node, 'arguments') : null;
  const [inner] = WRAPPERS.includes(kindOf(node)) ? partsOf(node) : partsOf(frozen);
  return inner ? unwrap(inner) : node;
}

function members(body: Node | null, container: Place): Declaration[] {
  return partsOf(body).flatMap((member): Declaration[] => {
    const name = ['name', 'key', 'property'].map((it) => fieldText(member, it)).find(Boolean) ?? 'static';
    const exposed = container.exposed && !name.startsWith('#') && !member.text().startsWith('private ');
    const place = {
      ...inside(container, member),
      name: name.replace(/^['"]|['"]$/g, ''),
      exposed,
      marks: decoratorsOf(member),
    };
    if (member.is('method_definition')) return value(member, place);
    if (member.is('class_static_block')) return [{ ...place, kind: 'statement', node: member }];
    const initial = field(member, 'value');
    if (initial) return value(initial, place);
    return kindOf(member).endsWith('field_definition')
      ? [{ ...place, kind: 'type', node: member, exposed: false }]
      : [];
  });
}

/** TypeScript's grammar puts a method's decorators before it, and a field's inside it. */
function decoratorsOf(member: Node): string {
  const decorators = partsOf(member).filter((part) => part.is('decorator'));
  for (let before = member.prev(); before?.is('decorator'); before = before.prev()) decorators.push(before);
  return decorators.map((decorator) => decorator.text()).join();
}

const inside = ({ owner, name, exposed }: Place, whole: Node): Place => ({
  name,
  owner: owner ? `${owner}.${name}` : name,
  whole,
  exposed,
});
