import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { SuretyError } from '../core/errors.ts';
import { featureIdOf, locateSpecs } from '../core/spec/locate.ts';
import { listSome } from '../core/words.ts';
import { git, splitNul } from '../git/git.ts';
import { enter } from '../runtime/operations/place.ts';
import { readOrigin } from '../store/origin.ts';

/** The two ways in which a tool is told which feature is meant. */
export const FEATURE = {
  spec: z.string().min(1).optional().describe("The path of a spec or of a feature's folder, or a feature's id"),
  feature_id: z.string().min(1).optional().describe('In place of `spec`'),
};

type Named = { spec?: string; feature_id?: string };

export function nameOf({ spec, feature_id }: Named): string {
  const name = spec ?? feature_id;
  if (name !== undefined) return name;
  throw new SuretyError('USAGE', 'No feature is named.', { next: 'Pass `spec` or `feature_id`.', retryable: true });
}

/** A model may know a feature by its id alone, before Surety has seen its spec. */
export async function specOf(input: Named): Promise<string> {
  const name = nameOf(input);
  if (name.includes('/') || (input.spec !== undefined && existsSync(name))) return name;
  const { root } = (await enter({})).repo;
  const seen = readOrigin(root, name)?.spec_path;
  if (seen) return existsSync(name) ? join(root, seen) : name;
  const listing = await git(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', '*.md']);
  const paths = splitNul(listing).filter((path) => featureIdOf(path, basename(root)) === name);
  const found = locateSpecs('.', paths).map(({ path }) => path);
  if (found.length < 2) return found[0] === undefined ? name : join(root, found[0]);
  throw new SuretyError('SPEC_AMBIGUOUS', `"${name}" could be any of ${listSome(found)}.`, {
    next: 'Pass one of them as `spec`.',
    retryable: true,
  });
}
