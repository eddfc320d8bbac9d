import { groupBy, unique } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import type { SpecLocation } from '../../core/spec/locate.ts';
import { listSome } from '../../core/words.ts';
import { listFiles } from '../../git/objects.ts';
import { findSpec, type Spec } from '../specs.ts';
import { byCitation } from './by-citation.ts';
import { byBranch, byTrailer, specTrailers } from './by-name.ts';
import { type Candidate, obligationsOf, type Search, specsAt } from './candidate.ts';
import { changedFileFinder, isArchived, mainSpecsOf, specsAmong } from './catalog.ts';
import { cutsElsewhere } from './cuts.ts';
import { touchesOnlySpecs } from './specs-only.ts';

export interface Discovery {
  found: { spec: Spec; findings: Finding[] }[];
  /** Why nothing was found. */
  findings: Finding[];
}

/** The specs that a change belongs to. What its author says of it outweighs its files, and those its tests. */
export async function discover(search: Search): Promise<Discovery> {
  const { repo, head, changes } = search;
  const [paths, trailers] = await Promise.all([listFiles(repo, head), specTrailers(search)]);
  const changedFileOf = changedFileFinder(changes);
  const specs = specsAmong(paths).filter((spec) => !isArchived(spec) || changedFileOf(spec));
  const onlySpecs = touchesOnlySpecs(changes);

  const trailed = trailers.map((trailer) => byTrailer(search, trailer, paths, specs));
  const named = [...byBranch(search, specs), ...trailed.flat()];
  const changed = async (): Promise<Candidate[]> =>
    (await specsAt(repo, head, specs.filter(changedFileOf)))
      .filter((spec) => obligationsOf(spec).length > 0)
      .map(({ location }) => ({ location, clue: `the changed file ${changedFileOf(location)}` }));
  const plain = named.length > 0 && !onlySpecs ? named : await changed();
  const cited = plain.length > 0 ? { found: [], doubtful: [] } : await byCitation(search, specs);

  const found = distinct([...plain, ...cited.found]).map(({ location, clue }) => ({
    spec: findSpec(repo, repo.root, location.path),
    findings: [foundFrom(location, clue)],
  }));
  const audited = found.map(({ spec }) => spec);
  const cuts = await cutsElsewhere(search, paths, audited);
  if (found[0]) found[0].findings = found[0].findings.concat(cuts.flatMap(({ findings }) => findings));
  else {
    for (const { spec, findings } of cuts) {
      found.push({ spec, findings: [foundFrom(spec.location, 'the base, since the change removes it'), ...findings] });
    }
  }
  const lost = trailers.filter((_, index) => trailed[index]?.length === 0);
  return { found, findings: found.length > 0 ? [] : [noSpec(whyNoSpec(onlySpecs, cited.doubtful, lost))] };
}

/** Each spec once. An OpenSpec change stands for the main specs that it rewrites. */
function distinct(candidates: Candidate[]): Candidate[] {
  const rewritten = new Set(candidates.flatMap(({ location }) => mainSpecsOf(location)));
  return [...groupBy(candidates, ({ location }) => location.path)].flatMap(([path, [first]]) =>
    first && !rewritten.has(path) ? first : [],
  );
}

const foundFrom = ({ path }: SpecLocation, clue: string): Finding => ({
  code: 'SPEC_FOUND',
  severity: 'note',
  message: `The spec ${path} was found from ${clue}.`,
});

function whyNoSpec(onlySpecs: boolean, doubtful: Candidate[], lostTrailers: string[]): string {
  if (onlySpecs) return 'The change touches only specs, and none of them states an obligation.';
  const rivals = unique(doubtful.map(({ location }) => location.path));
  if (rivals.length > 0) return `The changed tests cite ids that several specs share: ${listSome(rivals)}.`;
  if (lostTrailers.length > 0) return `A commit names ${listSome(lostTrailers)}, where there is no spec.`;
  return 'No branch name, "Spec:" commit trailer, changed file or changed test points to a spec.';
}

function noSpec(cause: string): Finding {
  return {
    code: 'NO_SPEC',
    severity: 'note',
    message: `${cause} Nothing was audited.`,
    next_step: 'If the change has a spec, name it: `surety audit <spec>`, or the commit trailer "Spec: <path>".',
  };
}
