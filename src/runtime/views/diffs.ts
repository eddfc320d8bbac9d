import { secretValues } from '../../checks/secrets.ts';
import { groupBy } from '../../core/collections.ts';
import type { Audit } from '../../core/coverage/audit.ts';
import { SuretyError } from '../../core/errors.ts';
import { within } from '../../core/plan/paths.ts';
import { redact } from '../../core/redact.ts';
import { shellWord } from '../../core/words.ts';
import { git, splitNul } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import type { Diffs, FileDiff } from '../../report/html/view.ts';
import { featureView } from './feature.ts';
import type { Source } from './features.ts';

type Range = Pick<Audit, 'base_sha' | 'head_sha'>;

const MOST_FILES = 20;
const MOST_LINES_OF_A_FILE = 3000;
const MOST_LINES = 50_000;
const MOST_PATCHES = 500;

/** Git takes a file of more than a megabyte for binary, and so never prints it. */
const diffTree = (repo: Repository, { base_sha, head_sha }: Range, format: string[], paths: string[] = []) =>
  git(repo.root, [
    ...['-c', 'core.bigFileThreshold=1m', '--literal-pathspecs', 'diff-tree', '-r', '--no-renames', ...format],
    ...['--end-of-options', base_sha, head_sha, '--', ...paths],
  ]);

/** What changed in each set of places and in their order, with two git processes however many sets there are. */
export async function diffsWithin(repo: Repository, range: Range, placeSets: string[][]): Promise<Diffs[]> {
  const changed = splitNul(await diffTree(repo, range, ['--numstat', '-z'])).map((record) => {
    const [added, removed, ...name] = record.split('\t');
    return { path: name.join('\t'), lines: Number(added) + Number(removed) };
  });
  const distinct = new Map(placeSets.map((places) => [String(places), places]));
  const matched = new Map(
    [...distinct].map(([key, places]) => {
      const isWithin = within(places);
      const rank = (path: string) => (places.includes(path) ? places.indexOf(path) : places.length);
      return [
        key,
        changed.filter(({ path }) => isWithin(path)).sort((one, other) => rank(one.path) - rank(other.path)),
      ];
    }),
  );

  const wanted = new Set([...matched.values()].flatMap((files) => files.slice(0, MOST_FILES)));
  let lines = 0;
  const fitting = changed.filter((file) => {
    // A binary file has no number of lines.
    if (!wanted.has(file) || !(file.lines <= MOST_LINES_OF_A_FILE)) return false;
    lines += file.lines;
    return lines <= MOST_LINES;
  });
  const patches = await patchesOf(
    repo,
    range,
    fitting.slice(0, MOST_PATCHES).map(({ path }) => path),
  );

  return placeSets.map((places) => {
    const files = matched.get(String(places)) ?? [];
    const shown = files.slice(0, MOST_FILES).map(({ path }): FileDiff => ({ path, patch: patches.get(path) ?? null }));
    return { files: shown, more: files.length - shown.length };
  });
}

/** `paths` are in git's order. */
async function patchesOf(repo: Repository, range: Range, paths: string[]): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map();
  const sections = `\n${await diffTree(repo, range, ['--patch'], paths)}`.split('\ndiff --git ').slice(1);
  // A file that became a link has two sections under one heading.
  const byFile = [...groupBy(sections, (section) => section.split('\n', 1)[0]).values()];
  const secrets = secretValues();
  const hunksOf = (section: string) => /\n(@@ .*)/s.exec(section)?.[1] ?? [];
  return new Map(paths.map((path, at) => [path, redact((byFile[at] ?? []).flatMap(hunksOf).join('\n'), secrets)]));
}

/** The audited change, in the files of one obligation's code and tests. */
export async function obligationDiffs(source: Source, feature: string, obligationId: string): Promise<Diffs> {
  const { audit, obligations } = await featureView(source, feature);
  const found = obligations.find(({ obligation_id }) => obligation_id === obligationId);
  if (!found || !audit) {
    throw new SuretyError('OBLIGATION_UNKNOWN', `No audit of ${feature} has "${obligationId}".`, {
      next: `surety explain ${shellWord(feature)}`,
    });
  }
  return (await diffsWithin(source.repo, audit, [found.places]))[0] as Diffs;
}
