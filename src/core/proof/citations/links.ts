import { groupBy, unique } from '../../collections.ts';
import type { Subject } from '../evidence.ts';
import { languageOf } from '../sources/language.ts';
import { functionOf } from '../test-result.ts';
import { keyOf } from './tokens.ts';

/** A test as it ran, or as its source declares it. */
export interface Named {
  name: string;
  suites: string[];
  file: string | null;
  titles: string[];
}

// A test's name may end in a file's, as "reads config.js" does.
const isPath = (text: string) => languageOf(text) !== null && !/^[^/]* /.test(text);
const nameKey = (name: string) => keyOf(name).replace(/^test/, '');

/** `test/cart.test.js`, `tests/test_cart.py::test_total` and `test/cart.test.js > totals` each name a file. */
function parse(link: string): { file: string | null; name: string | null } {
  const [first = '', ...rest] = link
    .trim()
    .replace(/^\.\//, '')
    .split(/::| > /);
  return isPath(first) ? { file: first, name: rest.join(' ') || null } : { file: null, name: link };
}

export const linkedFiles = ({ links }: Subject): string[] => links.flatMap((link) => parse(link).file ?? []);

/** Returns a finder of the obligations that link to a test: by its name or a suite's, and by its file alone. */
export function linkFinder(subjects: Subject[]) {
  const links = subjects.flatMap(({ obligation, links }) =>
    links.map((link) => ({ id: obligation.obligation_id, ...parse(link) })),
  );
  const byName = groupBy(
    links.filter(({ name }) => name),
    ({ name }) => nameKey(name ?? ''),
  );
  const byFile = groupBy(
    links.filter(({ name }) => !name),
    ({ file }) => file,
  );

  return ({ name, suites, titles, file }: Named): { byName: string[]; byFile: string[] } => {
    if (links.length === 0) return { byName: [], byFile: [] };
    const own = unique([name, functionOf(name), name.replace(/\(.*\)$/, ''), ...titles]);
    const names = [
      ...own,
      ...suites,
      ...suites.flatMap((_, from) => own.map((each) => [...suites.slice(from), each].join(' '))),
    ];
    const named = unique(names.map(nameKey)).flatMap((key) => (key && byName.get(key)) || []);
    return {
      byName: named.filter((link) => link.file === null || link.file === file).map(({ id }) => id),
      byFile: (byFile.get(file) ?? []).map(({ id }) => id),
    };
  };
}
