import { evidentResultType, returnsNothing, type TypeClues, typeFor } from '../result-type.ts';
import { field, fieldText, kindOf, type Node, partsOf } from '../syntax.ts';
import { FUNCTIONS } from './outline.ts';

const BY_KIND: [RegExp, string][] = [
  [/^number$/, 'Number'],
  [/^(template_)?string$/, 'String'],
  [/^(true|false)$/, 'Boolean'],
  [/^array$/, 'Array'],
  [/^object$/, 'Object'],
];
const BY_OPERATOR: [RegExp, string][] = [
  [/^([<>]=?|[!=]==?|!|in|instanceof)$/, 'Boolean'],
  [/^(-|\*\*?|\/|%)$/, 'Number'],
];
const BY_CALLEE: [RegExp, string][] = [
  [/^(Math\.\w+|Number|parseInt|parseFloat)$/, 'Number'],
  [/^(String|JSON\.stringify)$|\.(toFixed|toString|trim|to\w+Case|padStart|padEnd|replace|replaceAll)$/, 'String'],
  [/^Boolean$|\.(includes|startsWith|endsWith|some|every|test|has)$/, 'Boolean'],
  [/^(Array\.from|Object\.(keys|values|entries))$|\.(map|filter|flatMap|sort|toSorted|split)$/, 'Array'],
];
const BY_ANNOTATION: [RegExp, string][] = [
  [/^number$/, 'Number'],
  [/^string$/, 'String'],
  [/^boolean$|^\w+ is /, 'Boolean'],
  [/^[^(]*\[\]$|^(Readonly)?Array</, 'Array'],
];

const CLUES: TypeClues = {
  scopes: FUNCTIONS,
  binding: ['variable_declarator', 'name', 'value'],
  of(node) {
    switch (kindOf(node)) {
      case 'new_expression':
        return /^(?!Promise$)[A-Z]\w*$/.exec(fieldText(node, 'constructor'))?.[0] ?? [];
      case 'call_expression': {
        const [callee, args] = [fieldText(node, 'function'), partsOf(field(node, 'arguments'))];
        if (callee === 'Object.freeze') return args;
        return typeFor(callee, BY_CALLEE) ?? (callee.endsWith('.reduce') ? args.slice(1) : []);
      }
      case 'member_expression':
        return /^(length|size)$/.test(fieldText(node, 'property')) ? 'Number' : [];
      case 'binary_expression':
      case 'unary_expression':
        return typeFor(fieldText(node, 'operator'), BY_OPERATOR) ?? partsOf(node);
      case 'ternary_expression':
        return partsOf(node).slice(1);
      case 'parenthesized_expression':
        return partsOf(node);
      default:
        return typeFor(kindOf(node), BY_KIND) ?? [];
    }
  },
};

export const isVoid = (fn: Node): boolean => returnsNothing(field(fn, 'body') ?? fn, CLUES);

/** The name of the constructor of what a function returns, or of what an async one resolves to. */
export function resultType(fn: Node, isAsync: boolean): string | undefined {
  const annotation = fieldText(fn, 'return_type').replace(/^:\s*/, '');
  const declared = isAsync ? annotation.replace(/^Promise<(.*)>$/s, '$1') : annotation;
  return typeFor(declared, BY_ANNOTATION) ?? evidentResultType(field(fn, 'body') ?? fn, CLUES);
}
