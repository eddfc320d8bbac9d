import { isNamedFor } from '../../core/proof/citations/lineage.ts';
import { citationReader } from '../../core/proof/citations/read-citations.ts';
import type { Declaration } from '../../core/proof/sources/declaration.ts';
import { declaredTests } from '../../core/proof/sources/declared-tests.ts';
import { languageOf } from '../../core/proof/sources/language.ts';
import { mayHoldTests } from '../../core/proof/sources/roles.ts';
import type { SpecLocation } from '../../core/spec/locate.ts';
import { abridge } from '../../core/words.ts';
import { readFiles } from '../../git/objects.ts';
import type { Spec } from '../specs.ts';
import { type Candidate, obligationsOf, type Search, specsAt } from './candidate.ts';

/** The specs that new and rewritten tests cite. `doubtful` are those that share a cited id, such as FR-001. */
export async function byCitation(
  search: Search,
  locations: SpecLocation[],
): Promise<{ found: Candidate[]; doubtful: Candidate[] }> {
  const tests = locations.length > 0 ? await changedTests(search) : [];
  const specs = tests.length > 0 ? await specsAt(search.repo, search.head, locations) : [];
  const ids = specs.map(({ feature_id }) => feature_id);
  const readers = specs.map((spec) => {
    const others = ids.filter((id) => id !== spec.feature_id);
    return { spec, read: citationReader(spec.feature_id, obligationsOf(spec), others) };
  });

  const found: Candidate[] = [];
  const doubtful: Candidate[] = [];
  for (const { file, suites, name, titles } of tests) {
    const cited = readers
      .map(({ spec, read }) => ({ spec, citations: read([...suites, name, ...titles]).filter(({ other }) => !other) }))
      .filter(({ citations }) => citations.length > 0);
    const sure = cited.filter(
      ({ spec, citations }) =>
        cited.length === 1 || citations.some(({ bare }) => !bare) || isNamedFor(file, spec.feature_id),
    );
    const clue = `the changed test "${abridge(name, 80)}"`;
    const candidateOf = ({ spec }: { spec: Spec }) => ({ location: spec.location, clue });
    if (sure.length > 0) found.push(...sure.map(candidateOf));
    else doubtful.push(...cited.map(candidateOf));
  }
  return { found, doubtful };
}

async function changedTests({ repo, base, head, changes }: Search): Promise<Declaration[]> {
  const files = changes.filter(
    ({ path, status }) => status !== 'deleted' && (mayHoldTests(path) || languageOf(path) === 'rust'),
  );
  const texts = await readFiles(
    repo,
    files.flatMap(({ path, renamedFrom = path }) => [
      { commit: base, path: renamedFrom },
      { commit: head, path },
    ]),
  );
  const keyOf = ({ suites, name, body, skipped }: Declaration) => JSON.stringify([suites, name, body, skipped]);
  return files.flatMap(({ path }, index) => {
    const before = new Set(declaredTests(path, texts[2 * index] ?? '').map(keyOf));
    return declaredTests(path, texts[2 * index + 1] ?? '').filter((test) => !before.has(keyOf(test)));
  });
}
