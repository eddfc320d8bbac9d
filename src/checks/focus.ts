import { posix } from 'node:path';
import { unique } from '../core/collections.ts';
import { shellWord } from '../core/words.ts';

/** Fills a check's `focus` command with test files, which are given relative to the repository. */
export function focusCommand(template: string, files: readonly string[]): string {
  const [, quoted, bare] = /^\(?cd (?:['"]([^'"]+)['"]|(\S+)) *&&/.exec(template) ?? [];
  const paths = files.map((file) => posix.relative(`/${quoted ?? bare ?? ''}`, `/${file}`));
  const classes = unique(paths.map((path) => posix.parse(path).name));
  const values: Record<string, string[]> = {
    files: paths.map((path) => (path.startsWith('-') ? `./${path}` : path)),
    packages: unique(paths.map((path) => `./${posix.dirname(path)}`)),
    classes: [classes.join(',')],
    class: classes,
  };
  // An option that is joined to the placeholder, as in `--tests={class}`, is repeated for each value.
  return template.replace(/(-[\w.-]+=)?(["']?)\{(files|packages|classes|class)\}\2/g, (_, option = '', _quote, name) =>
    (values[name] ?? []).map((value) => option + shellWord(value)).join(' '),
  );
}
