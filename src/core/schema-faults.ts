import { closest } from 'fastest-levenshtein';
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';

type Issue = z.core.$ZodIssue;

/** What is wrong with a document, in a person's words. `keys` lead to the place. */
export function faultsOf(schema: z.ZodType, { issues }: z.ZodError): { message: string; keys: PropertyKey[] }[] {
  return issues.flatMap(narrow).flatMap((issue) => {
    const { path } = issue;
    if (issue.code !== 'unrecognized_keys') {
      const place = path.length > 0 ? `${toDotPath(path)}: ` : '';
      const found = typeof issue.input === 'string' ? `, found ${shown(issue.input)}` : '';
      return { message: place + complaint(schema, issue) + found, keys: path };
    }
    return issue.keys.map((key) => {
      const deeper = placesBelow(schema, path).filter((place) => place.at(-1) === key);
      const known = deeper.length === 1 ? deeper.map((place) => place.join('.')) : keysAt(schema, path);
      return { message: unknownKey(key, known), keys: [...path, key] };
    });
  });
}

function complaint(schema: z.ZodType, issue: Issue): string {
  if (issue.code !== 'invalid_type' || !issue.message.startsWith('Invalid input')) return issue.message;
  if (issue.input === undefined) return 'missing';
  const keys = keysAt(schema, issue.path).slice(0, 3).join(', ');
  const words: Record<string, string> = {
    string: 'text',
    array: 'a list',
    record: 'a map',
    object: `a map of keys such as ${keys}`,
  };
  return `expected ${words[issue.expected] ?? `a value of type ${issue.expected}`}`;
}

/** Every key that the schema has beneath `path`, each as the keys that lead to it from there. */
function placesBelow(schema: z.ZodType, path: PropertyKey[]): string[][] {
  return keysAt(schema, path).flatMap((key) => [
    [key],
    ...placesBelow(schema, [...path, key]).map((rest) => [key, ...rest]),
  ]);
}

export const unknownKey = (key: string, known: readonly string[]): string =>
  `unknown key "${key}". The nearest valid key is "${closest(key, known)}".`;

/** Quoted, with the characters that look like a space or like nothing spelt out. */
export function shown(text = ''): string {
  const spelt = (character: string) => `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`;
  return `"${text.slice(0, 80).replace(/(?! )[\p{Z}\p{C}]/gu, spelt)}"`;
}

/** A union's complaint is "invalid input". The branch of the value's own type says what is wrong. */
function narrow(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const branch =
    issue.errors.find((issues) => issues.some(({ code, path }) => path.length > 0 || code === 'unrecognized_keys')) ??
    issue.errors[0];
  return branch?.flatMap((inner) => narrow({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
}

function keysAt(schema: z.core.$ZodType, path: PropertyKey[]): string[] {
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => keysAt(option, path));
  if (schema instanceof z.ZodPipe) return keysAt(schema.in, path);
  if (schema instanceof z.ZodArray) return path.length === 0 ? [] : keysAt(schema.element, path.slice(1));
  if (schema instanceof z.ZodRecord) return path.length === 0 ? ['<name>'] : keysAt(schema.valueType, path.slice(1));
  if (schema instanceof z.ZodObject) {
    const inner = schema.shape[String(path[0])];
    return path.length === 0 ? Object.keys(schema.shape) : inner ? keysAt(inner, path.slice(1)) : [];
  }
  const { innerType } = schema._zod.def as { innerType?: z.core.$ZodType };
  return innerType ? keysAt(innerType, path) : [];
}
