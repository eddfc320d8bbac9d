import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseEnv } from 'node:util';
import { globSync } from 'tinyglobby';
import type { Config } from '../../core/config/config.ts';
import { readText } from '../../store/files.ts';
import { realPath, requireInRepository } from '../paths.ts';
import { secretValues } from '../secrets.ts';
import { DEPENDENCY_FOLDERS } from './borrow.ts';
import type { Listing } from './tree.ts';

export interface Copy {
  path: string;
  source: string;
}

/** The user's files that `copy` names. What the commit tracks is never replaced, and what is absent is passed over. */
export function filesToCopy(root: string, patterns: string[], listing: Listing = new Map()): Copy[] {
  for (const pattern of patterns) requireInRepository(pattern, '`copy` in surety.yaml');
  const wanted = patterns.filter((pattern) => !isDependencyFolder(pattern));
  if (wanted.length === 0) return [];
  return globSync(wanted, { cwd: root, dot: true, ignore: ['.git', '.surety', '**/node_modules'] })
    .filter((path) => !listing.has(path))
    .map((path) => ({ path, source: realPath(join(root, path)) ?? join(root, path) }));
}

/** Copied file by file, these would lose their links. They are borrowed. */
const isDependencyFolder = (pattern: string) => DEPENDENCY_FOLDERS.includes(basename(pattern));

export const borrowsDependencies = ({ setup, copy }: Config): boolean => !setup || copy.some(isDependencyFolder);

export const secretsIn = (copies: Copy[]): string[] =>
  copies
    .filter(({ path }) => /(^|\.)env(\.|$)/.test(basename(path)))
    .flatMap(({ source }) => secretValues(parseEnv(readText(source) ?? '') as NodeJS.ProcessEnv));

export function digestOfCopies(copies: Copy[]): string {
  const hash = createHash('sha256');
  for (const { path, source } of copies) hash.update(`${path}\0`).update(readFileSync(source));
  return hash.digest('hex');
}
