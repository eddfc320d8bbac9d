import { errorBody } from '../errors.ts';
import type { Manifest } from './manifest.ts';

export function noObligations(path: string, { findings }: Manifest) {
  return errorBody(
    'SPEC_MANIFEST_MISSING',
    `${path} states no obligation that Surety can read, so it cannot be enforced yet.`,
    {
      findings,
      next: 'List the requirements under a "## Requirements" heading, one to a bullet.',
    },
  );
}
