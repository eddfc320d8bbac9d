import { rmSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const GRACE_MS = 1000;

/**
 * Removes lock files of a killed git, on things that only the caller may change. A git that outlived Surety may still
 * be about to finish, so a young lock gets a moment to go by itself.
 */
export async function clearStaleLocks(files: string[]): Promise<void> {
  const isYoung = (file: string) =>
    Math.abs(Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0)) < GRACE_MS;
  while (files.some(isYoung)) await sleep(20);
  for (const file of files) rmSync(file, { force: true });
}
