import * as z from 'zod';
import { readYaml, validate } from '../../read-document.ts';
import { ListedObligation, type Listing, MANIFEST_INVALID } from '../listed-obligation.ts';
import type { Block } from '../markdown/blocks.ts';
import type { Section } from '../markdown/outline.ts';
import { plainText } from '../markdown/plain-text.ts';

const Entries = z.array(ListedObligation);
const Wrapped = z.object({ obligations: Entries });

const COLUMN_NAMES: Record<string, string> = {
  obligation: 'title',
  requirement: 'title',
  description: 'notes',
  source: 'source_ref',
  ref: 'source_ref',
  section: 'source_ref',
  verification: 'verification_hint',
  hint: 'verification_hint',
};

/** The table rows, or fenced JSON or YAML, under "Obligation Inventory". Null when the spec has no such block. */
export function readInventory(sections: Section[], path: string): Listing[] | null {
  const blocks = sections
    .filter(({ role }) => role === 'inventory')
    .flatMap((section) => section.blocks)
    .filter(({ type, language }) => type === 'row' || /^(jsonc?|ya?ml|)$/i.test(language ?? 'none'));
  if (blocks.length === 0) return null;
  return blocks.flatMap((block) => (block.type === 'row' ? fromRow(block, path) : fromFence(block, path)));
}

function fromRow({ cells = [], columns = [], line }: Block, path: string): Listing[] {
  const fields = cells.flatMap((cell, index) => {
    const column = plainText(columns[index] ?? '')
      .toLowerCase()
      .replaceAll('`', '')
      .replace(/\W+/g, '_');
    const text = plainText(cell).replace(/^`([^`]*)`$/, '$1');
    return text ? [[COLUMN_NAMES[column] ?? column, text]] : [];
  });
  if (fields.length === 0) return [];
  const entry = validate(
    ListedObligation,
    Object.fromEntries(fields),
    { path, errorCode: MANIFEST_INVALID },
    () => line,
  );
  return [{ entry, path, line }];
}

function fromFence({ source, line }: Block, path: string): Listing[] {
  // JSON is YAML too. The padding makes a fault's line the spec's own.
  const document = { path, text: '\n'.repeat(line) + source, errorCode: MANIFEST_INVALID };
  const isBareList = /^(?:\s*#.*\n)*\s*(?:\[|- )/.test(source);
  const entries = isBareList ? readYaml(Entries, document) : readYaml(Wrapped, document).obligations;
  const lines = source.split('\n');
  let cursor = 0;
  return entries.map((entry) => {
    const key = entry.obligation_id ?? entry.id ?? entry.source_id ?? entry.title.slice(0, 20);
    const found = lines.slice(cursor, cursor + 200).findIndex((text) => text.includes(key));
    cursor += found + 1;
    return { entry, path, line: line + cursor };
  });
}
