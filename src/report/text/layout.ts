import type { Finding } from '../../core/finding.ts';

const FINDING_MARKS = { blocking: '✗', reservation: '!', note: '·' };

/** Text from a spec, a test or an agent must not reach a terminal as escape codes. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '');

/** Joins blocks of lines with a blank line between them, leaving out the empty ones. */
export function page(...blocks: (string | string[] | false | null | undefined)[]): string {
  const texts = blocks.map((block) => [block || []].flat().join('\n')).filter(Boolean);
  return `${printable(texts.join('\n\n'))}\n`;
}

export function table(rows: string[][], indent = ''): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, cell.length);
    });
  }
  return rows.map((row) => (indent + row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')).trimEnd());
}

export const indented = (text: string, spaces: number): string[] =>
  text.split('\n').map((line) => (' '.repeat(spaces) + line).trimEnd());

export const placeOf = ({ path, line }: { path?: string | null; line?: number | null }): string =>
  path ? `${path}${line ? `:${line}` : ''}` : '';

export function findingLines(finding: Finding): string[] {
  const place = finding.path && (finding.line || !finding.message.includes(finding.path)) ? placeOf(finding) : '';
  const id = finding.severity === 'blocking' && finding.id ? `${finding.id}  ` : '';
  return [
    `  ${FINDING_MARKS[finding.severity]} ${id}${finding.message}  ${place}`.trimEnd(),
    ...(finding.next_step ? indented(finding.next_step, 4) : []),
  ];
}

/** The first lines of a long list, and how many were left out. */
export function firstOf<Item>(items: Item[], most: number, linesOf: (item: Item) => string[]): string[] {
  const lines = items.slice(0, most).flatMap(linesOf);
  return items.length > most ? [...lines, `  … and ${items.length - most} more`] : lines;
}
