import { dirname } from 'node:path';
import type { Change } from '../../core/change.ts';
import { groupBy } from '../../core/collections.ts';
import { approachPathsOf, locateSpecs, type SpecLocation, signOffsPathOf } from '../../core/spec/locate.ts';

const HOME = /^(.*?\/)??(?:openspec\/changes|(?:docs|\.aop)\/features|specs?)(?:\/archived?)?(?=\/)/;
const NAMED_AS_A_SPEC = /(^|\/)(spec|requirements|bugfix)\.md$/i;
const NOT_THE_PROJECTS_OWN = /(^|\/)(tests?|__tests__|examples?|templates|node_modules|vendor)\//;
const FIXTURE = /(^|\/)(_*fixtures_*|testdata)\//;
const OPENSPEC_DELTA = /^(.*openspec\/)changes\/(?:archive\/)?[^/]+\/(specs\/.+)/;

/** The folder of specs that a path lies in, such as `specs` or `openspec/changes/archive`. */
export function homeOf(path: string): string | null {
  const [home, above = ''] = HOME.exec(path) ?? [];
  return home && !NOT_THE_PROJECTS_OWN.test(above) && !FIXTURE.test(path) ? home : null;
}

export const isLoneSpec = (path: string): boolean =>
  NAMED_AS_A_SPEC.test(path) && !NOT_THE_PROJECTS_OWN.test(path) && !FIXTURE.test(path);

/** Every spec among the paths of a commit, archived ones included. */
export function specsAmong(paths: string[]): SpecLocation[] {
  return [...groupBy(paths, homeOf)].flatMap(([home, inside]) =>
    home === null ? inside.filter(isLoneSpec).map((path) => ({ path, files: [path] })) : locateSpecs(home, inside),
  );
}

export const isArchived = ({ path }: SpecLocation): boolean => /\/archived?$/.test(homeOf(path) ?? '');

/** The main specs that archiving this OpenSpec change rewrites. */
export const mainSpecsOf = ({ files }: SpecLocation): string[] =>
  files.filter((path) => OPENSPEC_DELTA.test(path)).map((path) => path.replace(OPENSPEC_DELTA, '$1$2'));

/** Finds a changed file that belongs to a spec. Outside a folder of specs, its neighbours are not its own. */
export function changedFileFinder(changes: Change[]): (spec: SpecLocation) => string | undefined {
  const changedAt = new Map<string, string>();
  for (const { path } of changes.filter(({ touched }) => touched)) {
    for (let place = path; place !== '.' && !changedAt.has(place); place = dirname(place)) changedAt.set(place, path);
  }
  return (spec) => {
    const [neighbour] = approachPathsOf(spec);
    const folder = neighbour && homeOf(neighbour) ? [dirname(neighbour)] : [];
    return [...spec.files, signOffsPathOf(spec), ...folder].map((place) => changedAt.get(place)).find(Boolean);
  };
}
