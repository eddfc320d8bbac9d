import { ContractError } from './contract-error.ts';

/** One text for one value: keys in code point order, no whitespace, and only printable ASCII. */
export function canonicalJson(value: unknown): string {
  return write(value).replace(/[\u007f-\uffff]/g, unicodeEscape);
}

export const unicodeEscape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

// Written directly, because an object moves integer-like keys to the front whatever their order of insertion.
function write(value: unknown): string {
  if (Array.isArray(value)) return `[${Array.from(value, write).join(',')}]`;
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) {
    return JSON.stringify(value);
  }
  if (Object.prototype.toString.call(value) !== '[object Object]') {
    throw new ContractError(`JSON cannot hold ${String(value)}.`, { next: 'Pass only JSON data.' });
  }
  const members = Object.entries(value as object)
    .filter(([, member]) => member !== undefined)
    .sort(([a], [b]) => byCodePoint(a, b));
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${write(member)}`).join(',')}}`;
}

/** The default order compares UTF-16 units, which puts U+1F600 before U+FF5E. */
function byCodePoint(a: string, b: string): number {
  for (let index = 0; index < a.length && index < b.length; index++) {
    const difference = (a.codePointAt(index) ?? 0) - (b.codePointAt(index) ?? 0);
    if (difference !== 0) return difference;
  }
  return a.length - b.length;
}
