import { type Block, insertion } from './declaration.ts';
import { literalAt, type Scan } from './scan.ts';

const CALL = /(?<![\w$.])(?:(?:t|ctx|Deno)\.)?(x|f)?(describe|suite|context|it|test|specify)((?:\.\w+)*)\s*(?=[(`])/g;
/** These take a table or a condition, and return the function that takes the name. */
const CURRIED = /\.(each|for|skipIf|runIf)$/;
const NOT_A_TEST = /\.(before|after|use|extend|step|configure|setTimeout|slow|mock)/;
const SKIPS = /\.(skip|todo|fails|failing|fixme|runIf)/;
const SKIPS_ITSELF = /^\s*,\s*\{[^}]*\b(skip|todo|fails)\s*:\s*(?!\s|false)|\b(t|ctx|context|this)\.(skip|todo)\(/;

/** Tests and suites as node:test, Vitest, Jest and Mocha declare them. */
export function scriptBlocks(source: Scan): Block[] {
  const { code, shape, after } = source;
  return [...shape.matchAll(CALL)].flatMap(({ 0: call, 1: prefix, 2: word = '', 3: modifiers = '', index }) => {
    const first = index + call.length;
    const curried = CURRIED.test(modifiers);
    const open = !curried ? first : shape[first] === '`' ? shape.indexOf('`', first + 1) + 1 : after(first);
    if (shape[open] !== '(' || NOT_A_TEST.test(modifiers)) return [];

    const end = after(open);
    const nameEnd = endOfArgument(source, open + 1, end - 1);
    const expression = code.slice(open + 1, nameEnd).trim();
    const literal = /^\s*(['"`]) *\1\s*$/.test(shape.slice(open + 1, nameEnd)) ? literalAt(source, open + 1) : null;
    const isSuite = /describe|suite|context/.test(word + modifiers);
    const rest = shape.slice(nameEnd, isSuite ? Math.min(end, shape.indexOf('=>', nameEnd) >>> 0) : end);
    return {
      name: literal ?? expression,
      computed: literal === null || literal.includes('${') || (curried && /%\w|%#|\$\w/.test(literal)),
      start: index,
      end,
      skipped: prefix === 'x' || SKIPS.test(modifiers) || SKIPS_ITSELF.test(rest),
      body: isSuite ? undefined : code.slice(first, open) + code.slice(nameEnd + 1, end - 1),
      silencer: insertion(index, 'false && '),
    };
  });
}

function endOfArgument({ shape, after }: Scan, start: number, limit: number): number {
  let at = start;
  while (at < limit && shape[at] !== ',') at = '([{'.includes(shape[at] ?? ' ') ? after(at) : at + 1;
  return Math.min(at, limit);
}
