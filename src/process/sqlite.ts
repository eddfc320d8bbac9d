import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type Libsql from 'libsql';

export type Database = Libsql.Database;

/** Loads the native module on first use, since several commands never need it. */
export function openDatabase(file: string, busyTimeoutMs: number): Database {
  const Connection: typeof Libsql = createRequire(import.meta.url)('libsql');
  mkdirSync(dirname(file), { recursive: true });
  const database = new Connection(file);
  database.exec(`PRAGMA busy_timeout = ${busyTimeoutMs}`);
  return database;
}

export const isCorruption = (error: unknown): boolean =>
  /^SQLITE_(CORRUPT|NOTADB)/.test((error as { code?: string } | null)?.code ?? '');

export function inTransaction<T>(database: Database, work: () => T): T {
  database.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    database.exec('COMMIT');
    return result;
  } catch (error) {
    if (database.inTransaction) database.exec('ROLLBACK');
    throw error;
  }
}
