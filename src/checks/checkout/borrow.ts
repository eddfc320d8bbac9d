import { existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unique } from '../../core/collections.ts';
import { realPath, relocate } from '../paths.ts';
import type { Listing } from './tree.ts';

export const VIRTUAL_ENVIRONMENTS = ['.venv', 'venv'];
const STORES = ['.bin', '.pnpm', '.store', '.prisma'];

/** For a project with no `setup`: links the user's installed dependencies into `dir`, and returns the paths made. */
export function borrowDependencies(root: string, dir: string, listing: Listing): string[] {
  const manifests = [...listing.keys()].filter((path) => /^(package\.json|pyproject\.toml)$/.test(basename(path)));
  const made: string[] = [];
  for (const project of unique(['.', ...manifests.map(dirname)])) {
    if (realPath(join(dir, project)) !== join(dir, project)) continue;
    for (const name of ['node_modules', ...VIRTUAL_ENVIRONMENTS]) {
      const path = join(project, name);
      const source = realPath(join(root, path));
      if (!source || lstatSync(join(dir, path), { throwIfNoEntry: false })) continue;
      if (name === 'node_modules') mirror(source, join(dir, path), root, dir);
      else if (existsSync(join(source, 'pyvenv.cfg'))) symlinkSync(source, join(dir, path));
      else continue;
      made.push(path);
    }
  }
  return made;
}

/**
 * One link for each package. A single link to the folder would share its caches,
 * and would lead the project's own workspace packages back to the user's code.
 */
function mirror(source: string, target: string, root: string, dir: string): void {
  mkdirSync(target);
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    const [from, to] = [join(source, entry.name), join(target, entry.name)];
    if (entry.name.startsWith('.') && !STORES.includes(entry.name)) continue;
    if (entry.isDirectory() && /^(@|\.bin$)/.test(entry.name)) mirror(from, to, root, dir);
    else if (!entry.isSymbolicLink()) symlinkSync(from, to);
    else {
      const real = realPath(from) ?? join(source, readlinkSync(from));
      const own = relocate(real, root, dir);
      symlinkSync(own && !own.includes('/node_modules/', dir.length) ? own : real, to);
    }
  }
}
