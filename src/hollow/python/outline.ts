import type { Declaration } from '../language.ts';
import { field, fieldText, kindOf, type Node, partsOf } from '../syntax.ts';

/** They build or fill an object, so the rest of its class needs them to run. */
const CONSTRUCTORS = /^__(init|post_init|new|init_subclass|set_name|setattr|getattribute)__$/;
const INERT = /^(future_import_statement|pass_statement|type_alias_statement|string|ellipsis|ERROR)$/;
const BRANCHES = /^(if_statement|try_statement|block|(elif|else|except|finally)_clause)$/;

export const outline = (root: Node): Declaration[] => partsOf(root).flatMap((node) => statement(node, ''));

function assignedValue(assignment: Node): Node | null {
  const value = field(assignment, 'right');
  return value?.is('assignment') ? assignedValue(value) : value;
}

function statement(whole: Node, owner: string): Declaration[] {
  const node = field(whole, 'definition') ?? (whole.is('expression_statement') ? partsOf(whole)[0] : null) ?? whole;
  const name = fieldText(node, 'name');
  const declare = (kind: Declaration['kind'], name: string, code = node): Declaration => ({
    kind,
    name,
    owner,
    node: code,
    whole,
    exposed: !name.startsWith('_'),
  });
  if (INERT.test(kindOf(node)) || /__name__|TYPE_CHECKING/.test(fieldText(node, 'condition'))) return [];
  switch (kindOf(node)) {
    case 'function_definition':
      return [declare(CONSTRUCTORS.test(name) ? 'constructor' : 'function', name)];
    case 'class_definition': {
      const inner = owner ? `${owner}.${name}` : name;
      const marks = [...partsOf(whole).filter((it) => it.is('decorator')), field(node, 'superclasses')];
      const type = { ...declare('type', name), marks: marks.map((it) => it?.text()).join() };
      return [type, ...partsOf(field(node, 'body')).flatMap((member) => statement(member, inner))];
    }
    case 'import_statement':
    case 'import_from_statement':
      return node.fieldChildren('name').map((binding) => {
        const from = fieldText(node, 'module_name');
        const path = fieldText(binding, 'name') || binding.text();
        const local = fieldText(binding, 'alias') || path.replace(/\..*/, '');
        const line = `${from ? `from ${from} ` : ''}import ${binding.text()}`;
        // The change may have dropped the dependency, and the rest of the module must still load.
        const alone = `try: ${line}\nexcept ImportError: pass`;
        return { ...declare('import', local, binding), exposed: false, alone, imports: { module: from || path } };
      });
    case 'assignment': {
      const [target, value] = [fieldText(node, 'left'), assignedValue(node)];
      if (!value || /^__(all|slots)__$/.test(target)) return [];
      return [declare(/^[\p{ID_Continue}, ]+$/u.test(target) ? 'value' : 'statement', target, value)];
    }
    default:
      if (BRANCHES.test(kindOf(node)) && /^\s*(async def|def|class|import|from) /m.test(node.text())) {
        return partsOf(node)
          .filter((part) => node.is('block') || BRANCHES.test(kindOf(part)))
          .flatMap((part) => statement(part, owner));
      }
      return [declare('statement', /^[\w.]*/.exec(node.text())?.[0] || 'a statement')];
  }
}
