import { createHash } from 'node:crypto';
import { lstatSync, lutimesSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Listing } from './tree.ts';

const MANIFEST =
  /^(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|bun\.lockb?|\.(npm|yarn)rc(\.yml)?|.*\.lock|pyproject\.toml|setup\.(py|cfg)|(requirements|constraints).*\.txt|Pipfile|go\.(mod|sum|work)|Cargo\.toml|pom\.xml|.*\.gradle(\.kts)?|.*\.versions\.toml|Gemfile|composer\.json)$/;

export const isManifest = (path: string): boolean => MANIFEST.test(basename(path));

/** Changes when a manifest does, a file that the command names or read, or the names in a folder that it listed. */
export function digestOfInputs(command: string, listing: Listing, read: readonly string[]): string {
  const inputs = new Set([...read, ...command.split(/[\s"'=;&|<>()]+/).map((word) => word.replace(/^\.\//, ''))]);
  const rows = [...listing].filter(([path]) => inputs.has(path) || isManifest(path)).map((row) => row.join(' '));
  const names = [...filesAndFolders(listing)].filter((path) => inputs.has(`${dirname(path)}/`));
  return createHash('sha256')
    .update([command, ...rows.sort(), ...names.sort()].join('\0'))
    .digest('hex');
}

function filesAndFolders(listing: Listing): Set<string> {
  const paths = new Set<string>();
  for (const file of listing.keys()) for (let path = file; !paths.has(path); path = dirname(path)) paths.add(path);
  return paths;
}

export interface Access {
  /** Files, and folders with a slash at the end. Null when the file system does not tell. */
  read: string[] | null;
  written: string[];
}

/**
 * Only what a `setup` reads tells `npm ci` from a script that also compiles the sources.
 * Access times show that: once set to before the last change, they move on the next read, under `relatime` too.
 */
export function watchAccess(dir: string, listing: Listing): () => Access {
  const stat = (path: string) => lstatSync(join(dir, path), { throwIfNoEntry: false });
  const probe = '.git/access-probe';
  writeFileSync(join(dir, probe), 'probe');
  const changedAt = new Map<string, number | undefined>();
  for (const path of [...filesAndFolders(listing), probe]) {
    const before = stat(path);
    if (!before) continue;
    lutimesSync(join(dir, path), 0, before.mtime);
    changedAt.set(path, stat(path)?.mtimeMs);
  }
  readFileSync(join(dir, probe));
  const recorded = stat(probe)?.atimeMs !== 0;
  changedAt.delete(probe);

  return () => {
    const read: string[] = [];
    const written: string[] = [];
    for (const [path, mtimeMs] of changedAt) {
      const after = stat(path);
      if (after?.atimeMs !== 0) read.push(after?.isDirectory() ? `${path}/` : path);
      if (!after?.isDirectory() && after?.mtimeMs !== mtimeMs) written.push(path);
    }
    return { read: recorded ? read : null, written };
  };
}
