import { fileNameOf } from '../file-names.ts';
import { memoize } from '../memoize.ts';
import type { Declaration, Span } from './sources/declaration.ts';
import { shapeOf } from './sources/names.ts';
import { scan } from './sources/scan.ts';

const FRAME = /(?<![^\s/\\("])([^\s/\\(":]+)(?::|", line )(\d+)(?::(\d+))?/g;
const HOOK = /(?<![\w$.])(?:before|after)(?:Each|All)?\(/g;

/** A runner reports a file's tests together, so few files need to be remembered. */
const FILES_REMEMBERED = 8;

const lineStartsOf = memoize(
  (text) => [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)],
  FILES_REMEMBERED,
);

const hooksIn = memoize((text): Span[] => {
  const { shape, after } = scan(text, 'script');
  return [...shape.matchAll(HOOK)].map(({ 0: call, index: start }) => ({ start, end: after(start + call.length - 1) }));
}, FILES_REMEMBERED);

const shapesOf = memoize((text) => memoize((file) => shapeOf(file, text)), FILES_REMEMBERED);

export const shapeOfFile = (file: string, text: string): string => shapesOf(text)(file);

export const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

/** The places of a file that a stack trace passes through: a character where it gives a column, else a line. */
export function placesIn(trace: string, file: string, text: string): Span[] {
  const lineStarts = lineStartsOf(text);
  return [...trace.matchAll(FRAME)].flatMap(([, name, line, column]) => {
    const start = lineStarts[Number(line) - 1];
    if (name !== fileNameOf(file) || start === undefined) return [];
    if (column) return { start: start + Number(column) - 1, end: start + Number(column) };
    return { start, end: (lineStarts[Number(line)] ?? text.length + 1) - 1 };
  });
}

/** Once an async hook has waited, its stack no longer shows that the runner called a hook. Only its lines do. */
export function failedInHook({ file, span }: Declaration, text: string, trace: string): boolean {
  const places = placesIn(trace, file, text);
  if (places.length === 0 || places.some((place) => overlaps(place, span))) return false;
  return hooksIn(text).some((hook) => places.some((place) => overlaps(place, hook)));
}
