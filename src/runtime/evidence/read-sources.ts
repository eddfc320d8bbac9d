import { posix } from 'node:path';
import { unique } from '../../core/collections.ts';
import { SuretyError } from '../../core/errors.ts';
import { folderOf } from '../../core/file-names.ts';
import { withFolders } from '../../core/plan/paths.ts';
import { ownFiles, readerFor } from '../../core/proof/citations/attribute.ts';
import { otherSpecsAmong } from '../../core/proof/citations/lineage.ts';
import { linkedFiles } from '../../core/proof/citations/links.ts';
import type { Features } from '../../core/proof/citations/ownership.ts';
import type { Declaration } from '../../core/proof/sources/declaration.ts';
import { languageOf, stemOf } from '../../core/proof/sources/language.ts';
import { mayHoldTests, roleOf } from '../../core/proof/sources/roles.ts';
import { type Sources, surveySources } from '../../core/proof/sources/sources.ts';
import { obligationFinder } from '../../core/sign-offs/select.ts';
import { parseSignOffs } from '../../core/sign-offs/sign-offs.ts';
import { listFiles, readFiles } from '../../git/objects.ts';
import { readHistory } from './read-history.ts';
import type { EvidenceRequest } from './request.ts';

const NOT_WORTH_READING = /(^|\/)(node_modules|vendor)\/|[.-]lock(\.(json|ya?ml))?$|\.min\.js$/;

const isWorthReading = (path: string) =>
  !NOT_WORTH_READING.test(path) &&
  (languageOf(path) !== null || roleOf(path, null) === 'manifest' || !/\.\w+$/.test(path));

/** Reads the tests, the changed code and the other specs, in at most three git processes. */
export async function readSources(
  request: EvidenceRequest,
  reported: Set<string>,
): Promise<{ sources: Sources; features: Features }> {
  const { repo, config, base, head, changes, subjects, featureId } = request;
  const specPath = subjects[0]?.obligation.generated_from.path ?? '';
  const paths = await listFiles(repo, head);
  const otherSpecs = otherSpecsAmong(paths, specPath, featureId);
  const changed = changes.filter(({ path }) => isWorthReading(path));
  const named = subjects.flatMap((subject) => [...subject.plannedTestPaths, ...linkedFiles(subject)]);
  const atHead = unique([
    ...paths.filter(mayHoldTests),
    ...[...changed, ...otherSpecs].map(({ path }) => path),
    ...named.filter((path) => languageOf(path) && !path.startsWith('.')),
    ...reported,
    'package.json',
  ]).map((path) => ({ commit: head, path }));
  const signOffsPath = signOffsAmong(paths, specPath);
  const onBase = [...changed.flatMap(({ status, path }) => (status === 'added' ? [] : path)), signOffsPath].map(
    (path) => ({ commit: base, path }),
  );
  const wanted = [...atHead, ...onBase];
  const texts = { head: new Map<string, string>(), base: new Map<string, string>() };
  for (const [index, text] of (await readFiles(repo, wanted)).entries()) {
    if (text !== null) texts[index < atHead.length ? 'head' : 'base'].set(wanted[index]?.path ?? '', text);
  }

  const commands = Object.values(config.checks).flatMap(({ report, run, focus = '' }) => (report ? [run, focus] : []));
  const sources = surveySources({ changes, ...texts, reported, commands });
  const features = { featureId, specPath, otherSpecs, linksOnBase: linksIn(texts.base.get(signOffsPath), request) };
  const doubtful = filesWithOldBareIds(request, features, sources);
  const history =
    doubtful.length > 0
      ? await readHistory(repo, base, [specPath, ...otherSpecs.map(({ path }) => path), ...doubtful])
      : [];
  return { sources, features: { ...features, history } };
}

/** Only history tells whether such a test was written for this feature. */
function filesWithOldBareIds(
  { subjects }: EvidenceRequest,
  features: Omit<Features, 'history'>,
  sources: Sources,
): string[] {
  if (features.otherSpecs.length === 0 && !subjects.some(({ inBase }) => inBase)) return [];
  const citationsOf = readerFor(subjects, features);
  const isOwnFile = ownFiles(subjects, sources);
  // Any string in a Go test may name a subtest.
  const subtestsOf = ({ file, body }: Declaration) => (file.endsWith('.go') && body.match(/"[^"]*"/g)) || [];
  const isDoubtful = (test: Declaration) =>
    citationsOf({ ...test, titles: [...test.titles, ...subtestsOf(test)] }).some(
      ({ bare, certain }) => !certain && (!bare || isOwnFile(test.file)),
    );
  return unique([...sources.changed.keys(), ...sources.texts.keys()]).flatMap(
    (path) => sources.declaredOnBase(path).find(isDoubtful)?.file ?? [],
  );
}

/** The nearest sign-off file that can be this spec's. */
function signOffsAmong(paths: string[], specPath: string): string {
  const names = [stemOf(specPath), 'spec'].map((stem) => `${stem}.surety.yaml`);
  const known = new Set(paths.filter((path) => path.endsWith('.surety.yaml')));
  const candidates = [...withFolders(folderOf(specPath)), '.'].flatMap((folder) =>
    names.map((name) => posix.join(folder, name)),
  );
  return candidates.find((path) => known.has(path)) ?? '';
}

function linksIn(text: string | undefined, { subjects }: EvidenceRequest): Map<string, string[]> {
  const find = obligationFinder(subjects.map(({ obligation }) => obligation));
  const links = new Map<string, string[]>();
  try {
    for (const [key, tests] of Object.entries(parseSignOffs(text ?? null, '').links)) {
      for (const { obligation_id: id } of find(key)) links.set(id, [...(links.get(id) ?? []), ...tests]);
    }
  } catch (error) {
    // The change may be what mends the file.
    if (!(error instanceof SuretyError)) throw error;
  }
  return links;
}
