import type { Language } from './language.ts';

/** A source file, prepared so that regular expressions can read its structure. Offsets are the same in each view. */
export interface Scan {
  /** With comments blanked. */
  code: string;
  /** With the insides of strings blanked too. */
  shape: string;
  /** The offset after the bracket that closes the one at `open`. */
  after(open: number): number;
}

const SLASH_COMMENT = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)`;
const DOUBLE = String.raw`"(?:[^"\\\n]|\\[^])*"`;
const SINGLE = String.raw`'(?:[^'\\\n]|\\[^])*'`;
const TEMPLATE = '`(?:[^`\\\\]|\\\\[^])*`';
const REGEX = String.raw`\/(?<=[(,=:!&|?[]\s{0,3}\/)(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/`;

const lexer = (comment: string, ...strings: string[]) => new RegExp(`(${comment})|${strings.join('|')}`, 'g');
const LEXERS: Record<Language, RegExp> = {
  script: lexer(SLASH_COMMENT, DOUBLE, SINGLE, TEMPLATE, REGEX),
  python: lexer('#.*', '"""[^]*?"""', "'''[^]*?'''", DOUBLE, SINGLE),
  java: lexer(SLASH_COMMENT, '"""[^]*?"""', DOUBLE, SINGLE),
  go: lexer(SLASH_COMMENT, DOUBLE, SINGLE, '`[^`]*`'),
  rust: lexer(SLASH_COMMENT, 'r#"[^]*?"#', String.raw`"(?:[^"\\]|\\[^])*"`, String.raw`'(?:[^'\\]|\\.)'`),
  other: lexer(String.raw`${SLASH_COMMENT}|#\s.*`, DOUBLE, SINGLE),
};

export function scan(text: string, language: Language): Scan {
  const blank = (part: string) => part.replace(/[^\n]/g, ' ');
  const code = text.replace(LEXERS[language], (part, comment) => (comment ? blank(part) : part));
  const shape = code.replace(LEXERS[language], (part) => `${part[0]}${' '.repeat(part.length - 2)}${part.at(-1)}`);
  const ends = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: bracket, index } of shape.matchAll(/[()[\]{}]/g)) {
    if ('([{'.includes(bracket)) open.push(index);
    else ends.set(open.pop() ?? -1, index + 1);
  }
  return { code, shape, after: (at) => ends.get(at) ?? text.length };
}

/** The text of the string literal that starts at `at`, past any spaces. */
export function literalAt({ code, shape }: Scan, at: number): string | null {
  const literal = /\s*(['"`]) *\1/y;
  literal.lastIndex = at;
  if (!literal.test(shape)) return null;
  return code.slice(at, literal.lastIndex).trimStart().slice(1, -1).replace(/\\(.)/g, '$1');
}
