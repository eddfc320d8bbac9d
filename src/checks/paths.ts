import { spawnSync } from 'node:child_process';
import { cpSync, lstatSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { dirname, isAbsolute, join, normalize, relative } from 'node:path';
import { SuretyError } from '../core/errors.ts';

const CLIMBS = /^\.\.(\/|$)/;

export const isWithin = (folder: string, path: string): boolean => !CLIMBS.test(relative(folder, path));

/** The same place under `to`, or null when `path` is not under `from`. */
export const relocate = (path: string, from: string, to: string): string | null =>
  isAbsolute(path) && isWithin(from, path) ? join(to, relative(from, path)) : null;

/** True of a link too, wherever it leads. */
export const isThere = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

export function realPath(path: string): string | null {
  try {
    return realpathSync.native(path);
  } catch {
    return null;
  }
}

export function requireInRepository(path: string, what: string): void {
  if (!isAbsolute(path) && !CLIMBS.test(normalize(path))) return;
  throw new SuretyError('PATH_OUTSIDE_REPOSITORY', `${what} names ${path}, which is outside the repository.`, {
    next: 'Give a path relative to the top of the repository.',
  });
}

export function remove(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {
    // Tests and Go's module cache leave read-only folders behind.
    spawnSync('/bin/chmod', ['-R', 'u+rwX', path]);
    rmSync(path, { recursive: true, force: true });
  }
}

/** Makes a real folder of every step of `path`, so that no link of the tree's can lead a write out of `dir`. */
export function makeFolders(dir: string, path: string): void {
  let folder = dir;
  for (const step of path.split('/')) {
    folder = join(folder, step);
    if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) continue;
    rmSync(folder, { force: true });
    mkdirSync(folder);
  }
}

/** Makes way for a new file at `path`, and returns where to write it. */
export function vacate(dir: string, path: string): string {
  makeFolders(dir, dirname(path));
  remove(join(dir, path));
  return join(dir, path);
}

export function copyInto(dir: string, path: string, source: string): void {
  cpSync(source, vacate(dir, path), { recursive: true, verbatimSymlinks: true });
}
