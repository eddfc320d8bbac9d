import { unique } from '../../core/collections.ts';
import { locateSpecs, type SpecLocation } from '../../core/spec/locate.ts';
import { git } from '../../git/git.ts';
import { type Candidate, idOf, type Search } from './candidate.ts';

const SPEC_KIT_NUMBER = /^\d{3}-/;

/** The specs that a name means: by id, by id less its Spec Kit number, or by that number alone. */
function specsCalled({ repo }: Search, name: string, specs: SpecLocation[]): SpecLocation[] {
  const wanted = name.toLowerCase();
  // Without its leading zero, the number may be an issue's.
  const number = /^0\d\d-/.exec(wanted)?.[0];
  const ways = [
    (id: string) => id === wanted,
    (id: string) => id.replace(SPEC_KIT_NUMBER, '') === wanted,
    (id: string) => number !== undefined && id.startsWith(number),
  ];
  const matches = ways.map((fits) => specs.filter(({ path }) => fits(idOf(repo, path).toLowerCase())));
  return matches.find(({ length }) => length > 0) ?? [];
}

export function byBranch(search: Search, specs: SpecLocation[]): Candidate[] {
  const name = search.branch?.split('/').at(-1);
  const clue = `the branch name ${search.branch}`;
  return name ? specsCalled(search, name, specs).map((location) => ({ location, clue })) : [];
}

export async function specTrailers({ repo, base, head }: Search): Promise<string[]> {
  const format = '--format=%(trailers:key=Spec,valueonly,unfold)';
  const values = await git(repo.root, ['log', '--no-show-signature', format, `${base}..${head}`, '--']);
  return unique(values.split('\n').filter(Boolean));
}

/** A trailer is looked up in the commit's own files, so it cannot name one outside the repository. */
export function byTrailer(search: Search, trailer: string, paths: string[], specs: SpecLocation[]): Candidate[] {
  const [only, ...others] = locateSpecs(trailer, paths);
  // A spec may have been moved or archived since the commit named it.
  const locations = only && others.length === 0 ? [only] : specsCalled(search, idOf(search.repo, trailer), specs);
  return locations.map((location) => ({ location, clue: `the commit trailer "Spec: ${trailer}"` }));
}
