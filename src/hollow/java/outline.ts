import type { Declaration } from '../language.ts';
import { field, fieldText, kindOf, type Node, partsOf, withoutSpace } from '../syntax.ts';

const TYPES = /^(class|interface|enum|record|annotation_type)_declaration$/;

export const outline = (root: Node): Declaration[] => partsOf(root).flatMap((node) => member(node, ''));

export const modifiersOf = (node: Node): string =>
  partsOf(node)
    .find((part) => part.is('modifiers'))
    ?.text() ?? '';

function member(whole: Node, owner: string): Declaration[] {
  const name = fieldText(whole, 'name');
  const declare = (kind: Declaration['kind'], name: string, node: Node, more: Partial<Declaration> = {}) => ({
    kind,
    name,
    owner,
    node,
    whole,
    exposed: !/\bprivate\b/.test(modifiersOf(whole)),
    marks: modifiersOf(whole)
      .match(/@(?!Override|Deprecated|SuppressWarnings).*/g)
      ?.join(),
    ...more,
  });
  const members = () => partsOf(field(whole, 'body')).flatMap((it) => member(it, owner ? `${owner}.${name}` : name));
  if (TYPES.test(kindOf(whole))) {
    // Old code that builds a record needs the same components.
    const type = withoutSpace(fieldText(whole, 'parameters'));
    return [
      declare('type', name, whole, { type, ...(whole.is('interface_declaration') && { exposed: false }) }),
      ...members(),
    ];
  }
  switch (kindOf(whole)) {
    case 'import_declaration': {
      const module = withoutSpace(whole.text().replace(/^import\s+(static\s)?|;$/g, ''));
      return [declare('import', module.replace(/.*\./, ''), whole, { exposed: false, imports: { module } })];
    }
    case 'method_declaration':
      return field(whole, 'body') ? [declare('function', name, whole)] : [];
    case 'constructor_declaration':
    case 'compact_constructor_declaration':
      return [declare('constructor', name, whole)];
    case 'field_declaration':
    case 'constant_declaration':
      return whole.fieldChildren('declarator').map((declarator) => {
        const type = withoutSpace(fieldText(whole, 'type'));
        const value = field(declarator, 'value');
        // A field with no value of its own was set by a constructor that may not come back with it.
        const more = value
          ? { type, alone: `${modifiersOf(whole)} ${fieldText(whole, 'type')} ${declarator.text()};` }
          : { type, alone: null, exposed: false };
        return declare('value', fieldText(declarator, 'name'), value ?? whole, more);
      });
    case 'enum_constant': {
      const values = field(whole, 'arguments');
      return [
        declare('value', name, values ?? field(whole, 'name') ?? whole, {
          type: `${partsOf(values).length} arguments`,
          alone: null,
        }),
        ...members(),
      ];
    }
    case 'enum_body_declarations':
      return partsOf(whole).flatMap((it) => member(it, owner));
    case 'static_initializer':
    case 'block':
      return [declare('statement', `the initialiser of ${owner}`, whole)];
    default:
      return [];
  }
}
