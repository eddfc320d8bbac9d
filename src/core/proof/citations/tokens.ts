/** A word or number of a name, in lower case. */
export interface Token {
  text: string;
  /** What stands between it and the token before; empty inside `FR003Ships`. */
  gap: string;
  capital: boolean;
  numeric: boolean;
}

const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}';
/** Kept as text until it is used, since building it takes milliseconds. */
const TOKEN = `\\p{N}+|\\p{Lu}+(?!\\p{Ll})|\\p{Lu}?[\\p{Ll}\\p{M}]+|[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{M}])+`;
let tokenPattern: RegExp | undefined;

/** Splits at separators, at changes of case, and between letters and digits. */
export function tokensOf(name: string): Token[] {
  const text = name.normalize('NFKC');
  let end = 0;
  tokenPattern ??= new RegExp(TOKEN, 'gu');
  return [...text.matchAll(tokenPattern)].map(({ 0: written, index }) => {
    const gap = text.slice(end, index);
    end = index + written.length;
    const lower = written.toLowerCase();
    return { text: lower, gap, capital: lower !== written, numeric: /^\p{N}/u.test(written) };
  });
}

/** What a token adds to a key. Two numbers stay apart, so that `2.3` is not `23`. */
const keyPart = (token: Token, previous: Token | undefined): string =>
  token.numeric && previous?.numeric ? `.${token.text}` : token.text;

/** The same for every spelling of a name: `FR-003`, `fr_003`, `Fr003`. */
export const keyOf = (name: string): string =>
  tokensOf(name)
    .map((token, index, tokens) => keyPart(token, tokens[index - 1]))
    .join('');

export interface Match<T> {
  values: T[];
  start: number;
  end: number;
}

/** Finds phrases as whole tokens, the longest first, in time that does not grow with their number. */
export function phraseFinder<T>(phrases: Iterable<readonly [string, T]>): (tokens: Token[]) => Match<T>[] {
  const byKey = new Map<string, T[]>();
  const prefixes = new Set<string>();
  for (const [phrase, value] of phrases) {
    const key = keyOf(phrase);
    if (!byKey.get(key)?.push(value)) byKey.set(key, [value]);
    for (let length = 1; length <= key.length; length++) prefixes.add(key.slice(0, length));
  }
  return (tokens) => {
    const matches: Match<T>[] = [];
    for (let start = 0; start < tokens.length; ) {
      let longest: Match<T> | undefined;
      let key = '';
      for (let at = start, token = tokens[at]; token; token = tokens[++at]) {
        key += keyPart(token, at > start ? tokens[at - 1] : undefined);
        if (!prefixes.has(key)) break;
        const values = byKey.get(key);
        if (values) longest = { values, start, end: at + 1 };
      }
      if (longest) matches.push(longest);
      start = longest?.end ?? start + 1;
    }
    return matches;
  };
}
