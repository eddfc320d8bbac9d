import { closest } from 'fastest-levenshtein';
import { isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { messageOf, SuretyError } from './errors.ts';
import type { Finding } from './finding.ts';

export interface DocumentSource {
  /** The file's name, for messages. */
  path: string;
  text: string;
  errorCode: string;
  /** A fault in it is a refusal under policy, not bad input. */
  blocked?: boolean;
}

type Issue = z.core.$ZodIssue;

/** Reads a YAML document that a person wrote. Each fault is reported with its line. */
export function readYaml<Schema extends z.ZodType>(
  schema: Schema,
  source: DocumentSource,
  { scalarsAreText = false } = {},
): z.output<Schema> {
  if (source.text === '') return validate(schema, {}, source);
  const lineCounter = new LineCounter();
  const text = source.text.replace(/\r\n?/g, '\n');
  const document = parseDocument(text, {
    lineCounter,
    prettyErrors: false,
    merge: true,
    schema: scalarsAreText ? 'failsafe' : 'core',
  });
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  const [syntax] = document.errors;
  if (syntax) {
    const line = lineAt(syntax.pos[0]);
    throw invalid(source, [{ message: `${syntax.message}, in ${shown(text.split('\n')[line - 1])}`, line }]);
  }

  const lineOf = (keys: PropertyKey[]): number | undefined => {
    if (keys.length === 0) return undefined;
    const parent = document.getIn(keys.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === keys.at(-1))?.key
      : document.getIn(keys, true);
    return isNode(node) && node.range ? lineAt(node.range[0]) : lineOf(keys.slice(0, -1));
  };
  // A key with nothing under it, as when its lines are commented out, means the same as no key.
  const value = attempt(source, () =>
    document.toJS({ reviver: (_, item) => (item === null || (scalarsAreText && item === '') ? undefined : item) }),
  );
  return validate(schema, value ?? {}, source, lineOf);
}

export function readJson<Schema extends z.ZodType>(schema: Schema, source: DocumentSource): z.output<Schema> {
  return validate(
    schema,
    attempt(source, () => JSON.parse(source.text)),
    source,
  );
}

/** Reads `null` as an absent key, since programs write either. */
export function parseJson(source: DocumentSource): unknown {
  return attempt(source, () => JSON.parse(source.text, (_, item) => item ?? undefined));
}

export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  source: Omit<DocumentSource, 'text'>,
  lineOf: (keys: PropertyKey[]) => number | undefined = () => undefined,
): z.output<Schema> {
  // A document is read once, so compiling a parser for it would cost more than it saves.
  const result = schema.safeParse(value, { reportInput: true, jitless: true });
  if (result.success) return result.data;
  const faults = result.error.issues.flatMap(narrow).flatMap((issue) => {
    if (issue.code !== 'unrecognized_keys') {
      const place = issue.path.length > 0 ? `${toDotPath(issue.path)}: ` : '';
      const found = typeof issue.input === 'string' ? `, found ${shown(issue.input)}` : '';
      return [{ message: place + issue.message + found, line: lineOf(issue.path) }];
    }
    const known = keysAt(schema, issue.path);
    return issue.keys.map((key) => ({
      message: unknownKey(key, known),
      line: lineOf([...issue.path, key]),
    }));
  });
  throw invalid(source, faults);
}

export const unknownKey = (key: string, known: readonly string[]): string =>
  `unknown key "${key}". The nearest valid key is "${closest(key, known)}".`;

/** Quoted, with the characters that look like a space or like nothing spelt out. */
function shown(text = ''): string {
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
  if (schema instanceof z.ZodArray) return keysAt(schema.element, path.slice(1));
  if (schema instanceof z.ZodRecord) return keysAt(schema.valueType, path.slice(1));
  if (schema instanceof z.ZodObject) {
    return path.length === 0 ? Object.keys(schema.shape) : keysAt(schema.shape[String(path[0])], path.slice(1));
  }
  const { innerType } = schema._zod.def as { innerType?: z.core.$ZodType };
  return innerType ? keysAt(innerType, path) : [];
}

function attempt(source: DocumentSource, parse: () => unknown): unknown {
  try {
    return parse();
  } catch (error) {
    throw invalid(source, [{ message: messageOf(error) }]);
  }
}

function invalid(source: Omit<DocumentSource, 'text'>, faults: { message: string; line?: number }[]): SuretyError {
  const { path, errorCode: code, blocked } = source;
  const findings = faults.map((fault): Finding => ({ code, severity: 'blocking', path, ...fault }));
  const lines = faults.slice(0, 10).map(({ message, line }) => `${line ? `${path}:${line}` : path}: ${message}`);
  return new SuretyError(code, lines.join('\n'), {
    findings,
    blocked,
    retryable: blocked,
    next: `Correct ${path} and run the command again.`,
  });
}
