import { endOf, type Node, startOf } from './syntax.ts';

export interface Edit {
  start: number;
  end: number;
  text: string;
}

export const insert = (at: number, text: string): Edit => ({ start: at, end: at, text });

export const replace = (node: Node, text: string): Edit => ({ start: startOf(node), end: endOf(node), text });

export const wrap = (node: Node, before: string, after: string, inner: Edit[] = []): Edit[] => [
  insert(startOf(node), before),
  ...inner,
  insert(endOf(node), after),
];

/** Edits must not overlap. Insertions at one place keep their order. */
export function applyEdits(source: string, edits: Edit[], offset = 0): string {
  let result = '';
  let at = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += source.slice(at, edit.start - offset) + edit.text;
    at = edit.end - offset;
  }
  return result + source.slice(at);
}
