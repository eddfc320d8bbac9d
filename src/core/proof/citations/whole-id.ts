import type { Token } from './tokens.ts';

const INTRODUCES_NUMBER = /^(r|req|reqs|requirements?|ac|criteri(on|a)|spec|fr)$/;
const JOINS_NUMBERS = /^[._-]$/;

/** Whether the id goes on after `end`, as in `FR-003a`, `FR-003.1` or `req_2_3_1`, and so is another id. */
export function runsOn(tokens: Token[], start: number, end: number): boolean {
  const [last, next, afterNext] = [tokens[end - 1], tokens[end], tokens[end + 1]];
  if (!last || !next) return false;
  if (!last.numeric) return next.numeric && next.gap === '';
  if (next.numeric) {
    const dotted = end - start > 1 && tokens[end - 2]?.numeric;
    return next.gap === '.' || (JOINS_NUMBERS.test(next.gap) && Boolean(dotted) && next.gap === last.gap);
  }
  if (next.gap !== '' || !/^[a-z]/.test(next.text)) return false;
  // In `TestFR003AUserPays` the letter starts a sentence.
  return !next.capital || (next.text.length === 1 && afterNext?.gap !== '');
}

/** Whether the number at `start` is given as an id, as in `req 2.3` or `(2.3)`, and not as an amount. */
export function isGivenAsId(tokens: Token[], start: number, end: number, followsId: boolean): boolean {
  const [before, first] = [tokens[start - 1], tokens[start]];
  if (before?.numeric) return followsId && !JOINS_NUMBERS.test(first?.gap ?? '');
  if (before && (INTRODUCES_NUMBER.test(before.text) || (followsId && before.text === 'and'))) return true;
  const opens = !before || (start === 1 && before.text === 'test');
  // A lone number is too often an amount, or the index of a parameter.
  if (end - start === 1) return opens && !first?.gap.includes('[') && /^[.:)]/.test(tokens[end]?.gap ?? '');
  return opens || /\s[([#]$/.test(first?.gap ?? '');
}
