import { isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { messageOf, SuretyError } from './errors.ts';
import type { Finding } from './finding.ts';
import { faultsOf, shown } from './schema-faults.ts';

export interface DocumentSource {
  /** The file's name, for messages. */
  path: string;
  text: string;
  errorCode: string;
  /** A fault in it is a refusal under policy, not bad input. */
  blocked?: boolean;
}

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
  const faults = faultsOf(schema, result.error).map(({ message, keys }) => ({ message, line: lineOf(keys) }));
  throw invalid(source, faults);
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
