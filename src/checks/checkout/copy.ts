import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { realPath, requireInRepository } from '../paths.ts';
import type { Listing } from './tree.ts';

export interface Copy {
  path: string;
  source: string;
}

/** The user's files that `copy` names. What the commit tracks is never replaced, and what is absent is passed over. */
export function filesToCopy(root: string, patterns: string[], listing: Listing): Copy[] {
  for (const pattern of patterns) requireInRepository(pattern, '`copy` in surety.yaml');
  if (patterns.length === 0) return [];
  const ignore = ['.git', '.surety', ...(patterns.some(isGlob) ? ['**/node_modules'] : [])];
  return globSync(patterns, { cwd: root, dot: true, ignore })
    .filter((path) => !listing.has(path) && existsSync(join(root, path)))
    .map((path) => ({ path, source: realPath(join(root, path)) ?? join(root, path) }));
}

const isGlob = (pattern: string) => isDynamicPattern(pattern);

export function digestOfCopies(copies: Copy[]): string {
  const hash = createHash('sha256');
  for (const { path, source } of copies) hash.update(`${path}\0`).update(readFileSync(source));
  return hash.digest('hex');
}
