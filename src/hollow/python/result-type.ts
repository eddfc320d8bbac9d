import { evidentResultType, returnsNothing, type TypeClues, typeFor } from '../result-type.ts';
import { field, fieldText, kindOf, type Node, partsOf } from '../syntax.ts';

const BY_KIND: [RegExp, string][] = [
  [/^integer$/, 'int'],
  [/^float$/, 'float'],
  [/^(concatenated_)?string$/, 'str'],
  [/^(true|false|comparison_operator|not_operator)$/, 'bool'],
  [/^list/, 'list'],
  [/^dictionary/, 'dict'],
  [/^set/, 'set'],
  [/^(tuple|expression_list)$/, 'tuple'],
];
const BY_CALLEE: [RegExp, string][] = [
  [/^(len|sum)$/, 'int'],
  [/^(any|all|isinstance)$|\.(startswith|endswith)$/, 'bool'],
  [/^sorted$|\.split$/, 'list'],
  [/\.(join|format|strip|lower|upper|title|dumps)$/, 'str'],
];
const TYPE_NAME = /^(int|float|str|bool|list|dict|set|tuple|[A-Z]\w*)$/;

const CLUES: TypeClues = {
  scopes: ['function_definition', 'lambda', 'class_definition'],
  binding: ['assignment', 'left', 'right'],
  of(node) {
    switch (kindOf(node)) {
      case 'call': {
        const [callee, args] = [fieldText(node, 'function'), partsOf(field(node, 'arguments'))];
        if (callee === 'round') return args.length > 1 ? 'float' : 'int';
        return TYPE_NAME.test(callee)
          ? callee
          : (typeFor(callee, BY_CALLEE) ?? (/^(min|max)$/.test(callee) ? args : []));
      }
      case 'conditional_expression':
        return [partsOf(node)[0], partsOf(node)[2]];
      case 'binary_operator':
      case 'boolean_operator':
      case 'parenthesized_expression':
        return partsOf(node);
      default:
        return typeFor(kindOf(node), BY_KIND) ?? [];
    }
  },
};

export const isVoid = (fn: Node): boolean => returnsNothing(field(fn, 'body') ?? fn, CLUES);

/** The name of the class of what a function returns. */
export function resultType(fn: Node): string | undefined {
  const declared = /^["']?(?:Optional\[)?(\w+)/.exec(fieldText(fn, 'return_type'))?.[1] ?? '';
  if (/^(List|Dict|Set|Tuple)$/.test(declared)) return declared.toLowerCase();
  if (TYPE_NAME.test(declared) && declared !== 'None') return declared;
  return evidentResultType(field(fn, 'body') ?? fn, CLUES);
}
