import { existsSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { tryLock } from '../../process/lock.ts';
import { endOrphan } from '../../process/supervise.ts';
import { remove } from '../paths.ts';

/** A folder with one user at a time. It holds a checkout, and what Surety knows about that checkout. */
export interface Slot {
  folder: string;
  pidFile: string;
}

export const slotAt = (folder: string): Slot => ({ folder, pidFile: join(folder, 'pid') });

const checkoutsOf = (repo: Repository) => join(repo.stateDir, 'checkouts');

/** Lends the first free slot, so that there are only as many checkouts as were ever in use at once. */
export async function withSlot<T>(repo: Repository, work: (slot: Slot) => Promise<T>): Promise<T> {
  for (let number = 1; ; number++) {
    const folder = join(checkoutsOf(repo), String(number));
    const release = tryLock(`${folder}.lock`);
    if (!release) continue;
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      const slot = slotAt(realpathSync(folder));
      await endOrphan(slot.pidFile);
      return await work(slot);
    } finally {
      release();
    }
  }
}

/** Removes every checkout that is not in use, and returns their folders. */
export async function removeCheckouts(repo: Repository): Promise<string[]> {
  const top = checkoutsOf(repo);
  const removed: string[] = [];
  for (const name of existsSync(top) ? readdirSync(top).filter((entry) => /^\d+$/.test(entry)) : []) {
    const { folder, pidFile } = slotAt(join(top, name));
    const release = tryLock(`${folder}.lock`);
    if (!release) continue;
    try {
      await endOrphan(pidFile);
      // First, so that half of an installation is never taken for a whole one.
      remove(join(folder, 'setup.json'));
      remove(folder);
      removed.push(folder);
    } finally {
      release();
    }
  }
  return removed;
}
