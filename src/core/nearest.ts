import { closest, distance } from 'fastest-levenshtein';

/** The name that `text` is a part or a misspelling of. A name that is merely the least different would mislead. */
export function nearestName(text: string, names: readonly string[]): string | undefined {
  const holding = text.length > 3 ? names.filter((name) => name.toLowerCase().includes(text.toLowerCase())) : [];
  if (holding.length > 0) return closest(text, holding);
  const name = names.length > 0 ? closest(text, names) : undefined;
  return name && distance(text, name) <= Math.max(text.length, name.length) * 0.6 ? name : undefined;
}
