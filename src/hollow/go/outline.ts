import type { Declaration } from '../language.ts';
import { field, fieldText, kindOf, type Node, outermost, partsOf, withoutSpace } from '../syntax.ts';

export const outline = (root: Node): Declaration[] => partsOf(root).flatMap(topLevel);

function topLevel(whole: Node): Declaration[] {
  const declare = (kind: Declaration['kind'], name: string, node: Node, more: Partial<Declaration> = {}) => ({
    kind,
    name,
    owner: '',
    node,
    whole,
    exposed: /^\p{Lu}/u.test(name),
    ...more,
  });
  switch (kindOf(whole)) {
    case 'function_declaration':
    case 'method_declaration': {
      const receiver = field(whole, 'receiver');
      const owner = (receiver && outermost(receiver, ['type_identifier'])[0]?.text()) ?? '';
      return field(whole, 'body') ? [declare('function', fieldText(whole, 'name'), whole, { owner })] : [];
    }
    case 'import_declaration':
      return outermost(whole, ['import_spec']).map((spec) => {
        const module = fieldText(spec, 'path').slice(1, -1);
        const name = fieldText(spec, 'name') || module.replace(/[./]v\d+$/, '').replace(/.*\/(go-)?/, '');
        return declare('import', name, spec, {
          exposed: false,
          alone: `import ${spec.text()}`,
          imports: { module },
        });
      });
    case 'const_declaration':
    case 'var_declaration':
      return outermost(whole, ['const_spec', 'var_spec']).flatMap((spec) => {
        const values = partsOf(field(spec, 'value'));
        const names = spec.fieldChildren('name').filter((name) => name.is('identifier') && name.text() !== '_');
        return names.map((name, index) => {
          const value = values.length === names.length ? values[index] : undefined;
          const type = fieldText(spec, 'type');
          const alone = `${whole.child(0)?.text()} ${name.text()} ${type}${value ? ` = ${value.text()}` : ''}`;
          const standsAlone = value ? !/\biota\b/.test(value.text()) : type !== '';
          // Tests live inside the package, so they see every value.
          const more = { exposed: true, type: type || typeOf(value), alone: standsAlone ? alone : null };
          return declare('value', name.text(), value ?? name, more);
        });
      });
    case 'type_declaration':
      return partsOf(whole).flatMap((spec) => {
        const [owner, type] = [fieldText(spec, 'name'), field(spec, 'type')];
        const isStruct = kindOf(type) === 'struct_type';
        const fields = (isStruct ? partsOf(partsOf(type)[0]) : []).flatMap((member) =>
          member.fieldChildren('name').map((name) => {
            const type = fieldText(member, 'type');
            const more = { owner, whole: member, exposed: false, type, alone: `${name.text()} ${type};` };
            return declare('type', name.text(), member, more);
          }),
        );
        // Only its tags give a struct behaviour of its own.
        const underlying = /^(struct|interface)_type$/.test(kindOf(type)) ? kindOf(type) : type?.text();
        const marks = (isStruct && spec.text().match(/`.*`/g)?.join()) || '';
        return [
          declare('type', owner, spec, {
            exposed: marks !== '',
            marks,
            type: underlying,
            alone: `type ${spec.text()}`,
          }),
          ...fields,
        ];
      });
    default:
      return [];
  }
}

/** As far as the expression shows it. */
function typeOf(value: Node | undefined): string {
  if (kindOf(value).endsWith('string_literal')) return 'string';
  return withoutSpace(fieldText(value, 'type') || fieldText(value, 'function'));
}
