// biome-ignore lint/suspicious/noControlCharactersInRegex: text copied from a terminal has them
const TERMINAL_COLOUR = /\x1b\[[\d;]*[mK]/g;

/** Removes what an editor adds and a reader cannot see. Every line keeps its number. */
export function normaliseText(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(TERMINAL_COLOUR, '')
    .replace(/[^\P{Cc}\n\t]|[\ufeff\u200b\u200e\u200f\u2060\u00ad]/gu, '')
    .replace(/[^\S\n\t ]/g, ' ')
    .normalize('NFC')
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .trimEnd();
}

/** The body has blank lines where the front matter was. A rule above a heading is not front matter. */
export function splitFrontMatter(text: string): { frontMatter: string; body: string } {
  const [frontMatter = ''] =
    /^\n*(?:---\n+(?=(?:#[^\n]*\n)*[\w"'-]+ ?[:=])[\s\S]*?\n(?:---|\.\.\.)|\+\+\+\n[\s\S]*?\n\+\+\+)(?=\n|$)/.exec(
      text,
    ) ?? [];
  if (/\n\n#{1,6} /.test(frontMatter) && /\n#{2,6} /.test(frontMatter)) return { frontMatter: '', body: text };
  return { frontMatter, body: frontMatter.replace(/[^\n]/g, '') + text.slice(frontMatter.length) };
}
