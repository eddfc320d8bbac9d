import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Listing } from './tree.ts';

const INSTALLED = /^(node_modules|vendor|\.yarn|\.bundle|\.tox|\.nox|\.pixi|__pypackages__|Pods)$/;

/** Other people's packages, as opposed to something made from the project's sources. */
export const isInstalled = (dir: string, path: string): boolean =>
  existsSync(join(dir, path, '/')) && (INSTALLED.test(basename(path)) || existsSync(join(dir, path, 'pyvenv.cfg')));

/** What is in `dir` and not in the listing, ignored or not. A folder stands for all that it holds. */
export function untrackedPaths(dir: string, listing: Listing): string[] {
  const folders = new Set(['.']);
  for (const file of listing.keys()) {
    for (let path = dirname(file); !folders.has(path); path = dirname(path)) folders.add(path);
  }
  return [...folders]
    .filter((folder) => existsSync(join(dir, folder, '/')))
    .flatMap((folder) => readdirSync(join(dir, folder)).map((name) => join(folder, name)))
    .filter((path) => !listing.has(path) && !folders.has(path) && basename(path) !== '.git');
}
