import { groupBy, unique } from '../../core/collections.ts';
import type { Audit } from '../../core/coverage/audit.ts';
import type { Named } from '../../core/proof/citations/links.ts';
import type { UncitedTest } from '../../core/proof/evidence.ts';
import { declaredTests } from '../../core/proof/sources/declared-tests.ts';
import { languageOf } from '../../core/proof/sources/language.ts';
import { mayHoldTests } from '../../core/proof/sources/roles.ts';
import { listFiles, readFilesAt } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';

/** What a link can name in one commit. */
export interface Catalog {
  paths: string[];
  tests: Named[];
  /** Declarations whose names are filled in at run time. */
  templates: Named[];
  /** Test files with names that only a run would show. */
  opaqueFiles: Set<string>;
}

/** A test to choose from. */
export interface Candidate extends Omit<UncitedTest, 'name'> {
  /** The text that links to it. */
  link: string;
  /** It is in a file that the change touches, and cites nothing. */
  changed: boolean;
}

const SEPARATOR = ' > ';
const fullName = ({ suites, name }: Named) => [...suites, name].join(SEPARATOR);

/** The tests that the sources declare, and those that an audit saw run in files that are still there. `links` may name further files. */
export async function catalogOf(
  repo: Repository,
  commit: string,
  audit: Audit | null,
  links: string[] = [],
): Promise<Catalog> {
  const paths = await listFiles(repo, commit);
  const present = new Set(paths);
  const ran = [...(audit?.uncited_tests ?? []), ...(audit?.entries.flatMap(({ tests }) => tests) ?? [])];
  const named = new Set([...ran.map(({ file }) => file), ...links.map((link) => link.split(/::| > /)[0])]);
  // Rust keeps its unit tests beside the code.
  const files = paths.filter((path) => mayHoldTests(path) || named.has(path) || languageOf(path) === 'rust');
  const texts = await readFilesAt(repo, commit, files);
  const declared = files.map((path, index) => declaredTests(path, texts[index] ?? ''));
  const opaqueFiles = new Set(
    files.filter((path, index) => languageOf(path) === 'other' || declared[index]?.some(({ computed }) => computed)),
  );
  const seen = ran
    .filter(({ file }) => file === null || (audit?.head_sha === commit ? present : opaqueFiles).has(file))
    .map(({ name, file }): Named => {
      const suites = name.split(SEPARATOR);
      return { name: suites.pop() ?? name, suites, file, titles: [] };
    });
  const tests = [...seen, ...declared.flat().filter(({ computed }) => !computed)];
  return { paths, tests, templates: declared.flat().filter(({ computed }) => computed), opaqueFiles };
}

/** Every test, with those that need the change first. */
export function candidatesOf({ tests }: Catalog, { uncited_tests }: Audit): Candidate[] {
  const place = (name: string, file: string | null) => `${file}${SEPARATOR}${name}`;
  const uncited = new Map(uncited_tests.map((test) => [place(test.name, test.file), test]));
  const candidates = [...groupBy(tests, fullName)].flatMap(([name, namesakes]) =>
    unique(namesakes.map(({ file }) => file)).map((file, _, files): Candidate => {
      const changed = uncited.get(place(name, file));
      const link = file && files.length > 1 ? place(name, file) : name;
      return { link, file, changed: changed !== undefined, needs_change: changed?.needs_change ?? null };
    }),
  );
  const rank = ({ changed, needs_change }: Candidate) => Number(changed) + Number(needs_change);
  return candidates.sort((a, b) => rank(b) - rank(a));
}

export const namesIn = ({ tests }: Catalog): string[] => tests.map(({ name }) => name);
