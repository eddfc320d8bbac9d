import { tokensOf } from './citations/tokens.ts';
import type { Test } from './locate.ts';
import type { Declaration } from './sources/declaration.ts';
import { languageOf } from './sources/language.ts';
import { scan } from './sources/scan.ts';

const SLIGHT_WORDS = new Set('test a an the is are of for to it should now at in fr req obl'.split(' '));
const NO_CALL_OF_INTEREST =
  /^(assert|expect|to[A-Z]|(not|strict|deep)\w*Equal|(equal|Equal|ok|async|function|func|if|raises|approx|throws|(Error|Fatal)f?)$)/;

const wordsOf = (name: string) =>
  new Set(
    tokensOf(name).flatMap(({ text, numeric }) => (numeric || SLIGHT_WORDS.has(text) ? [] : text.replace(/s$/, ''))),
  );

function callsIn({ file, body }: Declaration): string[] {
  const { code, shape, after } = scan(body, languageOf(file) ?? 'other');
  return [...shape.matchAll(/([\p{L}\p{N}_$]+)\(/gu)]
    .filter(({ 1: callee = '' }) => !NO_CALL_OF_INTEREST.test(callee))
    .map(({ 0: call, index }) => code.slice(index, after(index + call.length - 1)).replace(/[\s'"]/g, ''));
}

/** Whether a test of the change is an old one rewritten: it keeps the old name's words, or makes the same calls. */
export function succeeds(test: Test, old: Test): boolean {
  const [before, now] = [wordsOf(old.name), wordsOf(test.name)];
  const kept = [...before].filter((word) => now.has(word)).length;
  if (kept > 0 && kept === before.size && (kept > 1 || now.size <= 2)) return true;
  if (!old.declaration || !test.declaration) return false;
  const calls = new Set(callsIn(test.declaration));
  const oldCalls = callsIn(old.declaration);
  return oldCalls.length > 0 && oldCalls.every((call) => calls.has(call));
}
