import { posix } from 'node:path';
import { unique } from '../core/collections.ts';

export const shellWord = (text: string): string =>
  /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

/** Fills a check's `focus` command with test files, which are given relative to the repository. */
export function focusCommand(template: string, files: readonly string[]): string {
  const [, quoted, bare] = /^\(?cd (?:['"]([^'"]+)['"]|(\S+)) *&&/.exec(template) ?? [];
  const paths = files.map((file) => posix.relative(`/${quoted ?? bare ?? ''}`, `/${file}`));
  const values: Record<string, string[]> = {
    files: paths.map((path) => (path.startsWith('-') ? `./${path}` : path)),
    packages: unique(paths.map((path) => `./${posix.dirname(path)}`)),
    classes: [unique(paths.map((path) => posix.parse(path).name)).join(',')],
  };
  return template.replace(/(["']?)\{(files|packages|classes)\}\1/g, (_, _quote, name: string) =>
    (values[name] ?? []).map(shellWord).join(' '),
  );
}
