import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { SuretyError } from '../core/errors.ts';
import { MAX_SPEC_BYTES, type SpecFile } from '../core/spec/limits.ts';
import { featureIdOf, locateSpecs, type SpecLocation } from '../core/spec/locate.ts';
import { listSome } from '../core/words.ts';
import type { Repository } from '../git/repository.ts';
import type { Patience } from '../github/patience.ts';
import { ensureSuretyFolder } from '../store/feature-folder.ts';
import { readText, writeIfChanged } from '../store/files.ts';
import { readOrigin } from '../store/origin.ts';
import { type IssueName, issueAt, parseIssueName, pathOfIssue } from './code-host/issue-name.ts';

export interface Spec {
  feature_id: string;
  location: SpecLocation;
  files: SpecFile[];
}

/** The features that `target` names: a spec, a feature's folder, a folder of them, or the id of a known feature. */
function findSpecs(repo: Repository, cwd: string, target: string): Spec[] {
  const issue = parseIssueName(target);
  if (issue && !issue.place && existsSync(join(repo.root, pathOfIssue(issue))))
    return findSpecs(repo, repo.root, pathOfIssue(issue));
  const known = knownPath(repo, cwd, target);
  const place = known ? join(repo.root, known) : resolve(cwd, target);
  if (!existsSync(place)) {
    if (known) throw specGone(target, known);
    throw new SuretyError('SPEC_NOT_FOUND', `There is no spec at ${target}.`, {
      next: issue
        ? 'Only `surety run` reads an issue from GitHub. Afterwards, name its feature.'
        : 'Name a Markdown file, a folder of specs, or a feature that Surety has seen.',
    });
  }
  const path = relative(repo.root, realpathSync(place));
  const locations = locateSpecs(path, statSync(place).isDirectory() ? [...filesUnder(repo.root, path)] : [path]);
  if (locations.length === 0) {
    throw new SuretyError('SPEC_NOT_FOUND', `The folder ${target} holds no spec.`, { next: 'Name a Markdown file.' });
  }
  return locations.map((location) => readSpec(repo, location));
}

export const specGone = (featureId: string, path: string): SuretyError =>
  new SuretyError('SPEC_NOT_FOUND', `The spec of ${featureId} was at ${path}, and this checkout has none there.`, {
    next: 'If it has moved, give its new path to `surety run` or `surety audit`. If it is on another branch, switch to that.',
  });

/** A feature's id wins over a folder of that name, since its code often lives in one. */
const knownPath = (repo: Repository, cwd: string, target: string): string | undefined =>
  existsSync(resolve(cwd, target)) && statSync(resolve(cwd, target)).isFile()
    ? undefined
    : readOrigin(repo.root, target)?.spec_path;

/** As `findSpecs`, for a run: an issue, however it is named, is read from GitHub as it stands today. */
export async function specsToRun(repo: Repository, cwd: string, target: string, patience: Patience): Promise<Spec[]> {
  const issue =
    parseIssueName(target) ?? issueAt(knownPath(repo, cwd, target) ?? relative(repo.root, resolve(cwd, target)));
  return issue ? [await readIssueSpec(repo, issue, patience)] : findSpecs(repo, cwd, target);
}

export async function readIssueSpec(repo: Repository, issue: IssueName, patience: Patience): Promise<Spec> {
  return (await import('./code-host/issue-spec.ts')).fetchIssueSpec(repo, issue, patience);
}

/** Keeps an issue's text, so that every other command finds it as it finds any spec. */
export function keepIssueText(repo: Repository, { files }: Spec): void {
  for (const { path, text } of files.filter((file) => issueAt(file.path))) {
    ensureSuretyFolder(repo.root);
    writeIfChanged(join(repo.root, path), text);
  }
}

export function findSpec(repo: Repository, cwd: string, target: string): Spec {
  const [spec, ...others] = findSpecs(repo, cwd, target);
  if (spec && others.length === 0) return spec;
  const paths = [spec, ...others].flatMap((each) => each?.location.path ?? []);
  throw new SuretyError('SPEC_AMBIGUOUS', `${target} holds several features: ${listSome(paths)}.`, {
    next: 'Name one of them.',
  });
}

function* filesUnder(root: string, folder: string): Generator<string> {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) yield path;
    else if (!['.git', '.surety', 'node_modules'].includes(entry.name)) yield* filesUnder(root, path);
  }
}

function readSpec(repo: Repository, location: SpecLocation): Spec {
  const files = location.files.map((path) => {
    const file = join(repo.root, path);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) {
      throw new SuretyError('SPEC_NOT_FOUND', `${path} is a link to nothing.`, { next: 'Mend it, or remove it.' });
    }
    if (stats.size > MAX_SPEC_BYTES) {
      throw new SuretyError('SPEC_TOO_LARGE', `${path} is larger than the limit for a spec, 5 MB.`, {
        next: 'Split it into several features.',
      });
    }
    return { path, text: readText(file) ?? '' };
  });
  return { feature_id: featureIdOf(location.path, basename(repo.root)), location, files };
}
