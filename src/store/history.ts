import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { type Database, openDatabase } from '../process/sqlite.ts';
import { ensureSuretyFolder, suretyFolder } from './feature-folder.ts';
import { migrate } from './migrations.ts';

const BUSY_TIMEOUT_MS = 60_000;

const historyFile = (root: string) => join(suretyFolder(root), 'history.db');

export function openHistory(root: string): Database {
  ensureSuretyFolder(root);
  const database = openDatabase(historyFile(root), BUSY_TIMEOUT_MS);
  try {
    migrate(database, historyFile(root));
    // A commit then survives the process's death without waiting for the disk. A power cut may lose the last few.
    database.exec('PRAGMA synchronous = NORMAL');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** For commands that only read, and must not create anything. */
export async function readHistory<T>(root: string, read: (database: Database) => T | Promise<T>): Promise<T | null> {
  if (!existsSync(historyFile(root))) return null;
  const database = openHistory(root);
  try {
    return await read(database);
  } finally {
    database.close();
  }
}

/** Opens the history. A damaged one is set aside, since the branches hold the work and a new cycle can judge it. */
export function openOrReplaceHistory(root: string, onReplaced: (keptAt: string) => void): Database {
  try {
    const database = openHistory(root);
    database
      .prepare('SELECT (SELECT count(*) FROM features), (SELECT count(*) FROM leases), max(rowid) FROM events')
      .all();
    return database;
  } catch (error) {
    if (!/^SQLITE_(CORRUPT|NOTADB)/.test((error as { code?: string }).code ?? '')) throw error;
    const keptAt = `${historyFile(root)}.damaged-${Date.now()}`;
    for (const suffix of ['-wal', '-shm', '']) {
      if (existsSync(historyFile(root) + suffix)) renameSync(historyFile(root) + suffix, keptAt + suffix);
    }
    onReplaced(keptAt);
    return openHistory(root);
  }
}
