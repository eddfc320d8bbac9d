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

/** Makes way for a new history, and returns where the damaged one is kept. */
export function setHistoryAside(root: string): string {
  const keptAt = `${historyFile(root)}.damaged-${Date.now()}`;
  for (const suffix of ['-wal', '-shm', '']) {
    if (existsSync(historyFile(root) + suffix)) renameSync(historyFile(root) + suffix, keptAt + suffix);
  }
  return keptAt;
}
