import { groupBy, unique } from '../collections.ts';
import { SuretyError } from '../errors.ts';
import { nearestName } from '../nearest.ts';

interface Named {
  obligation_id: string;
  source_id: string | null;
  title: string;
}

const fold = (name: string) => name.trim().normalize().toLowerCase();
const seriesOf = (name: string) => /^\D*/.exec(name)?.[0];
const inNaturalOrder = (name: string) => name.replace(/\d+/g, (digits) => digits.padStart(12, '0'));

/** Finds obligations by id, source id or title, or by a range of source ids such as `FR-001..FR-004`. */
export function obligationFinder<Item extends Named>(items: readonly Item[]): (reference: string) => Item[] {
  const names = items.flatMap((item) =>
    unique([item.obligation_id, item.source_id ?? item.title, item.title].map(fold)).map((name) => ({ name, item })),
  );
  const byName = groupBy(names, ({ name }) => name);

  return (reference) => {
    const named = byName.get(fold(reference));
    if (named) return named.map(({ item }) => item);
    const [from = '', to = ''] = reference.split('..').map(fold);
    if (!byName.has(from) || !byName.has(to)) return [];
    if (seriesOf(from) !== seriesOf(to) || from.startsWith('obl-')) {
      const [first, last] = [from, to].map((end) => items.indexOf(byName.get(end)?.[0]?.item as Item));
      return items.slice(first, (last ?? 0) + 1);
    }
    const [lowest, highest] = [inNaturalOrder(from), inNaturalOrder(to)];
    return items.filter(({ source_id }) => {
      const name = fold(source_id ?? '');
      return seriesOf(name) === seriesOf(from) && inNaturalOrder(name) >= lowest && inNaturalOrder(name) <= highest;
    });
  };
}

/** The references in a list with commas, unless the whole is one, as a title with a comma is. */
export function partsOf(text: string, find: (reference: string) => unknown[]): string[] {
  return find(text).length > 0
    ? [text]
    : text
        .split(',')
        .filter(fold)
        .map((part) => part.trim());
}

/** What a person names on the command line: ids and ranges, with or without commas. Each must exist. */
export function selectObligations<Item extends Named>(items: readonly Item[], references: readonly string[]): Item[] {
  const find = obligationFinder(items);
  const parts = references.flatMap((text) => partsOf(text, find));
  return unique(
    parts.flatMap((reference) => {
      const found = find(reference);
      if (found.length > 0) return found;
      const nearest = suggestion(items, reference);
      throw new SuretyError('OBLIGATION_UNKNOWN', `The spec has no obligation "${reference}".${nearest}`, {
        next: 'Run `surety manifest <spec>` to see the ids.',
      });
    }),
  );
}

export function suggestion(items: readonly Named[], reference: string): string {
  const idOf = (item: Named) => item.source_id ?? item.obligation_id;
  const name = nearestName(reference, [...items.map(idOf), ...items.map(({ title }) => title)]);
  const item = items.find((each) => idOf(each) === name || each.title === name);
  return item ? ` The nearest is ${idOf(item)}.` : '';
}
