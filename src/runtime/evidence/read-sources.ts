import { unique } from '../../core/collections.ts';
import { ownFiles, readerFor } from '../../core/proof/citations/attribute.ts';
import { type History, otherSpecsAmong } from '../../core/proof/citations/lineage.ts';
import { linkedFiles } from '../../core/proof/citations/links.ts';
import type { Features } from '../../core/proof/citations/ownership.ts';
import { languageOf } from '../../core/proof/sources/language.ts';
import { mayHoldTests, roleOf } from '../../core/proof/sources/roles.ts';
import { type Sources, surveySources } from '../../core/proof/sources/sources.ts';
import { git } from '../../git/git.ts';
import { listFiles, readFiles } from '../../git/objects.ts';
import type { EvidenceRequest } from './request.ts';

const NOT_WORTH_READING = /(^|\/)(node_modules|vendor)\/|[.-]lock(\.\w+)?$|\.min\.js$/;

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
  const onBase = changed.filter(({ status }) => status !== 'added').map(({ path }) => ({ commit: base, path }));
  const wanted = [...atHead, ...onBase];
  const texts = { head: new Map<string, string>(), base: new Map<string, string>() };
  for (const [index, text] of (await readFiles(repo, wanted)).entries()) {
    if (text !== null) texts[index < atHead.length ? 'head' : 'base'].set(wanted[index]?.path ?? '', text);
  }

  const commands = Object.values(config.checks).flatMap(({ report, run, focus = '' }) => (report ? [run, focus] : []));
  const sources = surveySources({ changes, ...texts, reported, commands });
  const features = { featureId, specPath, otherSpecs };
  const doubtful = filesWithOldBareIds(request, features, sources);
  const history =
    doubtful.length > 0
      ? await readHistory(request, [specPath, ...otherSpecs.map(({ path }) => path), ...doubtful])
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
  const usesHeadings = subjects.some(({ obligation }) => obligation.source_id === null);
  return unique([...sources.changed.keys(), ...sources.texts.keys()])
    .filter((path) => usesHeadings || isOwnFile(path))
    .flatMap(
      (path) =>
        sources.declaredOnBase(path).find((test) => citationsOf(test).some(({ bare, by }) => bare || by === 'heading'))
          ?.file ?? [],
    );
}

async function readHistory({ repo, base }: EvidenceRequest, paths: string[]): Promise<History> {
  const options = [
    '--reverse',
    '--first-parent',
    '-m',
    '-p',
    '-U0',
    '--no-renames',
    '--no-prefix',
    '--no-color',
    '--no-ext-diff',
    '--no-textconv',
    '--no-show-signature',
    '--root',
    '--format=%x00',
  ];
  const input = `${base}\n--\n${unique(paths)
    .filter((path) => path && !/^\.\.|^\/|\n/.test(path))
    .join('\n')}\n`;
  const log = await git(
    repo.root,
    ['--literal-pathspecs', '-c', 'core.quotePath=false', '-c', 'log.follow=false', 'log', ...options, '--stdin'],
    { input },
  );
  return log
    .split('\0')
    .slice(1)
    .map(
      (commit) =>
        new Map(
          commit
            .split(/^diff --git .*$/m)
            .slice(1)
            .map((diff) => {
              const [header = '', ...added] = [...diff.matchAll(/^\+(.*)/gm)].map(([, line = '']) => line);
              return [header.slice('++ '.length).trim(), added.join('\n')];
            }),
        ),
    );
}
