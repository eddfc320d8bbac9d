import { groupBy, unique } from '../../collections.ts';
import { within } from '../../plan/paths.ts';
import type { Subject } from '../evidence.ts';
import type { Declaration } from '../sources/declaration.ts';
import { languageOf } from '../sources/language.ts';
import type { Sources } from '../sources/sources.ts';
import { linkedFiles, linkFinder, type Named } from './links.ts';
import { type Features, type Ownership, ownershipJudge } from './ownership.ts';
import { type Citation, citationReader } from './read-citations.ts';

/** What one test has to do with one obligation. */
export interface Attribution {
  obligationId: string;
  by: Citation['by'] | 'link';
  scenario?: number;
  /** `elsewhere`: a bare id in a file that neither the change, the plan nor a link names. */
  standing: Ownership | 'elsewhere';
}

export const counts = ({ standing }: Attribution): boolean => standing === 'ours' || standing === 'older';

export type Attribute = (test: Named, declaration: Declaration | null) => Attribution[];

/** A test for the files in which a bare source id counts. */
export function ownFiles(subjects: Subject[], { changed }: Sources): (path: string) => boolean {
  const isNamed = within(subjects.flatMap(namedFiles));
  return (path) => Boolean(changed.get(path)?.touched) || isNamed(path);
}

const namedFiles = (subject: Subject) => [...subject.plannedTestPaths, ...linkedFiles(subject)];

export function readerFor(subjects: Subject[], { featureId, otherSpecs }: Omit<Features, 'history'>) {
  const obligations = subjects.map(({ obligation }) => obligation);
  const read = citationReader(
    featureId,
    obligations,
    otherSpecs.map(({ feature }) => feature),
  );
  return ({ suites, name, titles, file }: Named) =>
    read([...suites, ...(file?.endsWith('.go') ? name.split('/') : [name]), ...titles]);
}

export function attributor(subjects: Subject[], features: Features, sources: Sources): Attribute {
  const byId = new Map(subjects.map((subject) => [subject.obligation.obligation_id, subject]));
  const citationsOf = readerFor(subjects, features);
  const linksTo = linkFinder(subjects);
  const linksOnBaseTo = linkFinder(
    [...byId].map(([id, subject]) => ({ ...subject, links: features.linksOnBase.get(id) ?? [] })),
  );
  const isOwnFile = ownFiles(subjects, sources);
  const ownerOf = ownershipJudge(features, sources);
  const earlierOf = earlierFinder(sources);

  return (test, declaration) => {
    const { file } = test;
    const cited = citationsOf(test).flatMap((citation): Attribution | [] => {
      const subject = byId.get(citation.obligationId);
      if (!subject) return [];
      if (citation.certain) return { ...citation, standing: 'ours' };
      if (citation.bare && !(file && isOwnFile(file))) return { ...citation, standing: 'elsewhere' };
      const named = !citation.bare || (file !== null && within(namedFiles(subject))(file));
      const earlier = declaration && earlierOf(declaration);
      return { ...citation, standing: ownerOf({ subject, citation, file: file ?? '', earlier, named }) };
    });
    // A link may give a name as the source has it, such as "adds %i", for all the tests that are made from it.
    const spellings = declaration && languageOf(declaration.file) === 'script' ? [test, declaration] : [test];
    const found = spellings.map(linksTo);
    const [byName, byFile] = [unique(found.flatMap((each) => each.byName)), found[0]?.byFile ?? []];
    // A link to a file does not take the tests in it that name some other requirement, or another feature's.
    const linked = cited.length === 0 ? [...byName, ...byFile] : byName;
    // Anyone may add a link, so one that the base lacks cannot show that the base delivered anything.
    const onBase = new Set(spellings.flatMap((each) => Object.values(linksOnBaseTo(each)).flat()));
    return [
      ...cited,
      ...linked.map(
        (id): Attribution => ({ obligationId: id, by: 'link', standing: onBase.has(id) ? 'ours' : 'older' }),
      ),
    ];
  };
}

/** Returns a finder of a test's earlier self: the one of the same name that its file had on the base. */
export function earlierFinder({ declaredOnBase }: Sources): (declaration: Declaration) => Declaration | null {
  const indexes = new Map<string, Map<string, Declaration[]>>();
  return ({ file, name, suites }) => {
    const byName = indexes.get(file) ?? groupBy(declaredOnBase(file), (each) => each.name);
    indexes.set(file, byName);
    const namesakes = byName.get(name) ?? [];
    return namesakes.find((each) => each.suites.join('\0') === suites.join('\0')) ?? null;
  };
}
