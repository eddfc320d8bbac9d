import { join } from 'node:path';
import { unique } from '../core/collections.ts';
import type { Repository } from '../git/repository.ts';
import { readRecord, writeJson } from './files.ts';

// In the git folder, because no commit can put a file there.
const fileOf = (repo: Repository, featureId: string) =>
  join(repo.commonDir, 'surety', 'sign-offs', `${featureId}.json`);

/** The marks of the sign-offs that a person made on this machine. */
export const marksMadeHere = (repo: Repository, featureId: string): Set<string> =>
  new Set(readRecord<string[]>(fileOf(repo, featureId), 'length'));

export function recordMarks(repo: Repository, featureId: string, marks: string[]): void {
  writeJson(fileOf(repo, featureId), unique([...marksMadeHere(repo, featureId), ...marks]));
}
