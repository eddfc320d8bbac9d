import { truncateSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isCorruption, openDatabase } from './sqlite.ts';

export type Release = () => void;

/**
 * Takes a lock that excludes other processes and other callers in this one, or returns null.
 * It is SQLite's file lock, which the kernel drops when its holder dies, so there is never a stale one to wait out.
 */
export function tryLock(file: string): Release | null {
  const database = openDatabase(file, 0);
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
  } catch (error) {
    database.close();
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return null;
    if (!isCorruption(error)) throw error;
    // A lock keeps no data. It is emptied, not replaced, so that every process still locks the same file.
    truncateSync(file);
    return tryLock(file);
  }
  return () => {
    database.exec('ROLLBACK');
    database.close();
  };
}

export async function withLock<T>(file: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  let release = tryLock(file);
  for (let pause = 2; !release; pause = Math.min(pause * 2, 100)) {
    await sleep(pause, undefined, { signal });
    release = tryLock(file);
  }
  try {
    return await work();
  } finally {
    release();
  }
}
