import type { Subject } from '../evidence.ts';
import type { Declaration } from '../sources/declaration.ts';
import type { Sources } from '../sources/sources.ts';
import { datesIn, type History, isNamedFor, type OtherSpec } from './lineage.ts';
import type { Citation } from './read-citations.ts';

export interface Features {
  featureId: string;
  specPath: string;
  otherSpecs: OtherSpec[];
  history: History;
  /** By obligation id. */
  linksOnBase: Map<string, string[]>;
}

export interface Claim {
  subject: Subject;
  citation: Citation;
  file: string;
  /** The test as the base has it, if it does. */
  earlier: Declaration | null;
  /** The obligation's own plan or links name the file, or the test's suite names the feature. */
  named: boolean;
}

/** `older`: no other feature claims the test, but it is older than this spec or its link, and so delivered nothing. */
export type Ownership = 'ours' | 'older' | 'foreign' | 'unclear';

/** Every Spec Kit feature has an FR-003. Tells whose a test means, from its file, its name and its age. */
export function ownershipJudge({ featureId, specPath, otherSpecs, history }: Features, sources: Sources) {
  const dates = datesIn(history);
  const rivalsById = new Map<string, OtherSpec[]>();
  function rivalsFor(id: string): OtherSpec[] {
    // A numbered criterion is not spelt out in its spec.
    const has = ({ path }: OtherSpec) =>
      (sources.texts.get(path) ?? '').includes(/^\d/.test(id) ? (id.split('.')[0] ?? '') : id);
    const rivals = rivalsById.get(id) ?? otherSpecs.filter(has);
    rivalsById.set(id, rivals);
    return rivals;
  }

  return ({ subject, citation, file, earlier, named }: Claim): Ownership => {
    const rivals = citation.by === 'source_id' ? rivalsFor(subject.obligation.source_id ?? '') : [];
    const mentioned = rivals.find(({ feature }) => feature === citation.other?.feature);
    if (mentioned && citation.other?.beside) return 'foreign';
    const inOurFile = rivals.length > 0 && isNamedFor(file, featureId);
    const suggested = mentioned ?? (inOurFile ? undefined : rivals.find(({ feature }) => isNamedFor(file, feature)));
    // A new test in a suite called "cart" is this change's, unless the change works on that feature's spec too.
    if (!earlier) return suggested && sources.changed.has(suggested.path) ? 'foreign' : 'ours';

    const [born, specBorn] = [dates.ofTest(earlier), dates.ofSpec(specPath)];
    const predates = subject.inBase || subject.sourceIdReused ? born !== null && born < (specBorn ?? 0) : true;
    const elders = rivals.filter(
      ({ path }) => (dates.ofSpec(path) ?? Number.POSITIVE_INFINITY) <= (born ?? history.length),
    );
    if (elders.length === 0 || (inOurFile && !mentioned)) return predates ? 'older' : 'ours';
    if (predates) return 'foreign';
    const cameWith = (path: string) => born !== null && dates.changedAt(born, path);
    if (cameWith(specPath) !== elders.some(({ path }) => cameWith(path)))
      return cameWith(specPath) ? 'ours' : 'foreign';
    return suggested ? 'foreign' : named ? 'ours' : 'unclear';
  };
}
