import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { unique } from '../../core/collections.ts';
import { readText } from '../../store/files.ts';
import { relocate } from '../paths.ts';
import { VIRTUAL_ENVIRONMENTS } from './borrow.ts';
import type { Listing } from './tree.ts';

const entriesOf = (folder: string): string[] =>
  existsSync(`${folder}/`) ? readdirSync(folder).map((name) => join(folder, name)) : [];

/**
 * An editable install makes Python import the user's checkout from anywhere.
 * Returns the same folders in `dir`, which go before it on PYTHONPATH.
 */
export function editableFolders(root: string, dir: string, listing: Listing): string[] {
  const projects = [...listing.keys()].filter((path) => /^(pyproject\.toml|setup\.(py|cfg))$/.test(basename(path)));
  if (projects.length === 0) return [];
  const prefixes = [
    ...['.', ...projects.map(dirname)].flatMap((path) => VIRTUAL_ENVIRONMENTS.map((name) => join(root, path, name))),
    ...(process.env.PATH ?? '').split(delimiter).map(dirname),
    ...entriesOf(join(homedir(), '.pyenv/versions')),
    join(homedir(), '.local'),
  ];
  const folders = unique(prefixes)
    .flatMap((prefix) => entriesOf(join(prefix, 'lib')).filter((path) => basename(path).startsWith('python')))
    .flatMap((lib) => ['site-packages', 'dist-packages'].flatMap((name) => entriesOf(join(lib, name))))
    .flatMap(foldersNamedBy);
  return unique(folders.flatMap((folder) => relocate(folder, root, dir) ?? []));
}

function foldersNamedBy(file: string): string[] {
  if (file.endsWith('.pth')) return readText(file)?.split(/\r?\n/) ?? [];
  if (!/__editable__.*finder\.py$/.test(file)) return [];
  const mapping = /^MAPPING.*/m.exec(readText(file) ?? '')?.[0] ?? '';
  return [...mapping.matchAll(/: '([^']+)'/g)].map(([, path = '']) => dirname(path));
}
