import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readText, writeAtomically, writeIfChanged } from './files.ts';
import { stateCorrupt } from './state-corrupt.ts';

export const suretyFolder = (root: string): string => join(root, '.surety');

export const featureFolder = (root: string, featureId: string): string =>
  join(suretyFolder(root), 'features', featureId);

export function knownFeatures(root: string): string[] {
  const folder = join(suretyFolder(root), 'features');
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}

/** Makes `.surety/`, which ignores itself so that the user's `.gitignore` needs no line for it. */
export function ensureSuretyFolder(root: string): void {
  const ignore = join(suretyFolder(root), '.gitignore');
  if (!readText(ignore)) writeAtomically(ignore, '*\n');
}

/** Prose and output, by the hash of their content. Events and steps carry only the hash. */
export interface Artifacts {
  put(value: unknown): string;
  get<Value>(hash: string): Value;
  /** Null when it is missing or damaged. */
  find<Value>(hash: string): Value | null;
}

export function artifactsOf(root: string, featureId: string): Artifacts {
  const fileOf = (hash: string) => join(featureFolder(root, featureId), 'artifacts', `${hash}.json`);
  const hashOf = (text: string) => createHash('sha256').update(text).digest('hex');
  function find<Value>(hash: string): Value | null {
    const text = readText(fileOf(hash));
    return text !== null && hashOf(text) === hash ? JSON.parse(text) : null;
  }
  return {
    find,
    put(value) {
      const text = JSON.stringify(value);
      const hash = hashOf(text);
      writeIfChanged(fileOf(hash), text);
      return hash;
    },
    get<Value>(hash: string) {
      const value = find<Value>(hash);
      if (value !== null) return value;
      throw stateCorrupt(featureId, `${fileOf(hash)} is missing or damaged.`);
    },
  };
}
