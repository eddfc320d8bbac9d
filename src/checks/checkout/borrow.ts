import { existsSync, mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unique } from '../../core/collections.ts';
import { isThere, realPath, relocate } from '../paths.ts';
import type { Listing } from './tree.ts';

export const VIRTUAL_ENVIRONMENTS = ['.venv', 'venv'];
export const DEPENDENCY_FOLDERS = ['node_modules', ...VIRTUAL_ENVIRONMENTS];
const STORES = ['.bin', '.pnpm', '.store', '.prisma'];

/** For a project with no `setup`: links the user's installed dependencies into `dir`, and returns the paths made. */
export function borrowDependencies(root: string, dir: string, listing: Listing, done: string[] = []): string[] {
  const manifests = [...listing.keys()].filter((path) => /^(package\.json|pyproject\.toml)$/.test(basename(path)));
  const made: string[] = [];
  for (const project of unique(['.', ...manifests.map(dirname)])) {
    if (realPath(join(dir, project)) !== join(dir, project)) continue;
    for (const name of DEPENDENCY_FOLDERS) {
      const path = join(project, name);
      const source = realPath(join(root, path));
      if (!source || listing.has(path) || done.includes(path)) continue;
      if (name === 'node_modules') mirror(source, join(dir, path), root, dir);
      else if (!existsSync(join(source, 'pyvenv.cfg'))) continue;
      else if (!isThere(join(dir, path))) symlinkSync(source, join(dir, path));
      made.push(path);
    }
  }
  return made;
}

/** Node also looks for packages above the repository. */
export function borrowFromAbove(root: string, dir: string, hasSetup: boolean): void {
  const link = join(dirname(dir), 'node_modules');
  rmSync(link, { force: true, recursive: true });
  for (let folder = dirname(root); folder !== '/'; folder = dirname(folder)) {
    if (existsSync(join(folder, 'node_modules'))) {
      symlinkSync(join(folder, 'node_modules'), link);
      // Vite writes into the nearest such folder, and the borrowed one is not the check's to change.
      const own = join(dir, 'node_modules');
      if (existsSync(join(dir, 'package.json')) && !isThere(own) && !hasSetup) mkdirSync(own);
      return;
    }
  }
}

/**
 * One link for each package. A single link to the folder would share its caches,
 * and would lead the project's own workspace packages back to the user's code.
 */
function mirror(source: string, target: string, root: string, dir: string): void {
  mkdirSync(target, { recursive: true });
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    const [from, to] = [join(source, entry.name), join(target, entry.name)];
    if (entry.name.startsWith('.') && !STORES.includes(entry.name)) continue;
    if (entry.isDirectory() && /^(@|\.bin$)/.test(entry.name)) mirror(from, to, root, dir);
    else if (isThere(to)) continue;
    else if (!entry.isSymbolicLink()) symlinkSync(from, to);
    else {
      const real = realPath(from) ?? join(source, readlinkSync(from));
      const own = relocate(real, root, dir);
      symlinkSync(own && !own.includes('/node_modules/', dir.length) ? own : real, to);
    }
  }
}
