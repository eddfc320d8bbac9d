import { basename } from 'node:path';
import type { Change } from '../../core/change.ts';
import { featureIdOf, type SpecLocation } from '../../core/spec/locate.ts';
import type { Obligation } from '../../core/spec/manifest.ts';
import { proposeIfReadable } from '../../core/spec/propose.ts';
import { readFilesAt } from '../../git/objects.ts';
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
  const paths = locations.flatMap(({ files }) => files);
  const texts = await readFilesAt(repo, commit, paths);
  const textOf = new Map(paths.map((path, index) => [path, texts[index]]));
  return locations.map((location) => ({
    feature_id: idOf(repo, location.path),
    location,
    files: location.files.map((path) => ({ path, text: textOf.get(path) ?? '' })),
  }));
}

/** None when the document is empty or cannot be read: a search passes over many that are no specs. */
export const obligationsOf = ({ feature_id, files }: Spec): Obligation[] =>
  proposeIfReadable(feature_id, files)?.obligations ?? [];
