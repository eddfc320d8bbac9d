import { type Candidate, fromBlock, type Rule } from '../candidate.ts';
import { hasWords } from '../letters.ts';
import type { Block } from '../markdown/blocks.ts';
import { withoutTick } from '../markdown/loose-forms.ts';
import type { Section } from '../markdown/outline.ts';
import { plainText } from '../markdown/plain-text.ts';
import { leadingId } from '../source-id.ts';

const STATEMENT_COLUMN =
  /criteri|critère|kriteri|requirement|requisit|exigence|anforderung|statement|критери|требовани|标准|標準|基準|条件|需求|要件|기준/i;
const SUBJECT_COLUMN =
  /descri|beschreibung|behaviou?r|outcome|metric|condition|scenario|check|item|描述|説明|内容|指标|項目/i;
const PROGRESS_COLUMN =
  /^(#|no\.?|id|status|state|done|met|pass(ed)?|result|owner|evidence|estado|状态|状態|статус|)\??$/i;

export const namesRequirements = (row: Block): boolean => row.columns?.some(isStatementColumn) ?? false;

/** A row that only maps an id to its tests or files has no cell that says what the id asks for. */
export function statesItsId(row: Block): boolean {
  const { cells = [], columns = [] } = row;
  const isWorded = (cell = '') => leadingId(cell)?.rest !== '';
  const tells = (column: string) => isStatementColumn(column) || SUBJECT_COLUMN.test(column);
  return namesRequirements(row) && columns.some((column, index) => tells(column) && isWorded(cells[index]));
}

const isStatementColumn = (column: string): boolean => STATEMENT_COLUMN.test(column) && !/\b(id|no)\b|#/i.test(column);

/** The cell that holds the row's own id: the first, or one under a heading such as "ID". */
export function idCellOf({ cells = [], columns = [] }: Block): string | undefined {
  return cells.find((cell, index) => {
    const column = columns[index] ?? '';
    return (index === 0 || /^\W*id\W*$/i.test(column) || isStatementColumn(column)) && leadingId(withoutTick(cell));
  });
}

/** The row's statement is its title; its other cells are notes, apart from those that only track progress. */
export function fromRow(row: Block, section: Section, rule: Rule): Candidate {
  const idCell = idCellOf(row);
  const id = idCell === undefined ? null : leadingId(plainText(withoutTick(idCell)));
  const cells = (row.cells ?? [])
    .map((cell, index) => ({
      column: plainText(row.columns?.[index] ?? ''),
      text: id && cell === idCell ? id.rest : plainText(withoutTick(cell)),
    }))
    .filter(({ text }) => hasWords(text));
  const telling = cells.filter(({ column }) => !PROGRESS_COLUMN.test(column));
  const worded = (telling.length > 0 ? telling : cells).filter(({ text }) => /\p{L}/u.test(text));
  const statement =
    worded.find(({ column }) => isStatementColumn(column)) ??
    worded.find(({ column }) => SUBJECT_COLUMN.test(column)) ??
    worded.toSorted((a, b) => b.text.length - a.text.length)[0];
  return {
    ...fromBlock(row, section, rule),
    title: statement?.text ?? '',
    sourceId:
      id?.id ?? cells.find(({ column, text }) => /^(id|#)$/i.test(column) && /^[A-Z]+\d+$/.test(text))?.text ?? null,
    notes: telling.filter((cell) => cell !== statement).map(({ column, text }) => `${column}: ${text}`),
  };
}
