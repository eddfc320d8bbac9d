import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** The file as UTF-8 without its BOM, or null when there is none. */
export function readText(file: string): string | null {
  try {
    return new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return null;
    throw error;
  }
}

/** A reader sees the old file or the new one, whenever the writer dies. */
export function writeAtomically(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, text);
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Leaves a file that already has this text alone, so that its time says when it last changed. */
export function writeIfChanged(file: string, text: string): void {
  if (readText(file) !== text) writeAtomically(file, text);
}

export const writeJson = (file: string, value: unknown): void =>
  writeIfChanged(file, `${JSON.stringify(value, null, 2)}\n`);

/** JSON that Surety wrote and can write again, so a file that is damaged, or lacks `key`, counts as a missing one. */
export function readRecord<Value>(file: string, key?: keyof Value): Value | null {
  try {
    const record = JSON.parse(readText(file) ?? 'null');
    return key && record?.[key] === undefined ? null : record;
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}
