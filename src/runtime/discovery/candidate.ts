import { basename } from 'node:path';
import type { Change } from '../../core/change.ts';
import { SuretyError } from '../../core/errors.ts';
import { featureIdOf, type SpecLocation } from '../../core/spec/locate.ts';
import type { Obligation } from '../../core/spec/manifest.ts';
import { proposeManifest } from '../../core/spec/propose.ts';
import { readFiles } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import type { Spec } from '../specs.ts';

/** The change whose specs are looked for. */
export interface Search {
  repo: Repository;
  base: string;
  head: string;
  branch: string | null;
  changes: Change[];
}

export interface Candidate {
  location: SpecLocation;
  /** Ends the sentence "The spec was found from…". */
  clue: string;
}

export const idOf = (repo: Repository, path: string): string => featureIdOf(path, basename(repo.root));

/** Any number of specs as one commit has them, in one git process. */
export async function specsAt(repo: Repository, commit: string, locations: SpecLocation[]): Promise<Spec[]> {
  const wanted = locations.flatMap(({ files }) => files.map((path) => ({ commit, path })));
  const texts = await readFiles(repo, wanted);
  const textOf = new Map(wanted.map(({ path }, index) => [path, texts[index] ?? '']));
  return locations.map((location) => ({
    feature_id: idOf(repo, location.path),
    location,
    files: location.files.map((path) => ({ path, text: textOf.get(path) ?? '' })),
  }));
}

/** None when the document is empty or cannot be read: a search passes over many that are no specs. */
export function obligationsOf({ feature_id: featureId, files }: Spec): Obligation[] {
  try {
    return proposeManifest({ featureId, files }).bootstrapManifest.obligations;
  } catch (error) {
    if (error instanceof SuretyError) return [];
    throw error;
  }
}
