import type { Span } from './declaration.ts';
import { identifiersIn } from './names.ts';

export interface Statement extends Span {
  /** With strings blanked and spaces folded. */
  shape: string;
}

/** After these, a brace opens an object or a pattern. After anything else it opens a block. */
const BEFORE_LITERAL = /(?:[(,=:[?&|]|\b(?:return|const|let|var))\s*$/;
const CONTINUATION = /\s*(?:\??\.|&&|\|\|)/y;
const LOOK_BACK = 40;

/** The statements of part of a file, in order. A block's heading is one, and so is each inside it. */
export function statementsIn(shape: string, { start, end }: Span, hasBraces: boolean): Statement[] {
  const opensBlock: boolean[] = [];
  const cuts = [start];
  for (const { 0: mark, index } of shape.slice(start, end).matchAll(/[()[\]{};\n]/g)) {
    const at = start + index;
    CONTINUATION.lastIndex = at;
    if ('([{'.includes(mark)) {
      const isBlock = hasBraces && mark === '{' && !BEFORE_LITERAL.test(shape.slice(Math.max(at - LOOK_BACK, 0), at));
      opensBlock.push(isBlock);
      if (isBlock) cuts.push(at);
    } else if (')]}'.includes(mark)) {
      if (opensBlock.pop()) cuts.push(at);
    } else if (opensBlock.at(-1) !== false && !CONTINUATION.test(shape)) cuts.push(at);
  }
  return cuts.map((from, index) => {
    const to = cuts[index + 1] ?? end;
    const text = shape.slice(from, to).replace(/^[{};]/, '');
    return { start: from, end: to, shape: text.replace(/\s+/g, ' ').trim() };
  });
}

/** Where a statement puts a value: in variables, a loop's or a callback's names, or a collection. */
const TARGETS = [
  /^([^=(]+?)\+?=(?![=>])/,
  /\bfor (?:await )?\(?(.+?) (?:in|of) /,
  / as (\w+)/,
  /(\w+|\([^()]*\)) ?=>$/,
  /^([\w$]+)\.(?:push|append|extend|add|set|update)\(/,
];
const KEYWORD = /^(const|let|var|self|this)$/;

export const targetsOf = ({ shape }: Statement): string[] =>
  TARGETS.flatMap((target) => identifiersIn(target.exec(shape)?.[1] ?? '')).filter((name) => !KEYWORD.test(name));
