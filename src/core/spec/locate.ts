import { groupBy } from '../collections.ts';
import { fileNameOf, folderOf, MARKDOWN } from '../file-names.ts';
import { isWordCharacter } from './letters.ts';

export interface SpecLocation {
  /** The spec file, or the feature's folder when it has several. */
  path: string;
  files: string[];
}

/** Files that take their feature's name from their folder, the preferred first. */
const MAIN_FILES = ['spec.md', 'requirements.md', 'bugfix.md'];
const APPROACH_FILES = ['proposal.md', 'plan.md', 'design.md', 'tasks.md'];
const COMPANION_FILE =
  /^(plan|design|tasks|proposal|research|data-model|quickstart|readme|index|changelog|agents|claude|project|(.*[-_.])?template)\.\w+$/i;
const COMPANION_FOLDER = /^(archived?|checklists|contracts|research|templates|steering|node_modules|\.(?!kiro$).*)$/i;
const OPENSPEC_DELTA = /^((?:.*\/)?changes\/(?:archive\/)?[^/]+)\/specs\/.+\/spec\.md$/i;

const join = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);
const isMain = (path: string): boolean => MAIN_FILES.includes(fileNameOf(path).toLowerCase());
const stemOf = (path: string): string => fileNameOf(path).replace(/\.(md|markdown|mdx|txt)$/i, '');

/** The feature's name, safe as a folder name and as one component of a git branch. */
export function featureIdOf(specPath: string, repoFolderName: string): string {
  // OpenSpec dates a change as it archives it.
  const path = specPath.replace(/((?:^|\/)changes\/archive\/)\d{4}-\d\d-\d\d-/, '$1');
  const name = isMain(path) ? fileNameOf(featureFolderOf(path)) : stemOf(path);
  const safe = (name || repoFolderName)
    .normalize('NFC')
    .replace(/[^\w.-]/gu, (character) => (isWordCharacter(character) ? character : '-'))
    .replace(/[.-]{2,}/g, '-');
  // Sixty characters of four bytes each still fit a file name.
  const short = [...safe].slice(0, 60).join('');
  return short.replace(/^[.-]|[.-]$/g, '').replace(/\.lock$/i, '-lock') || 'spec';
}

/** The features at `target`, a file or folder. `paths` are the files at or under it. */
export function locateSpecs(target: string, paths: readonly string[]): SpecLocation[] {
  const root = target.replace(/^\.(\/|$)|\/+$/g, '');
  if (paths.includes(root)) return [{ path: root, files: [root] }];

  const prefix = join(root, '');
  const documents = paths
    .filter((path) => path.startsWith(prefix) && MARKDOWN.test(path) && !inCompanionFolder(path, prefix))
    .sort();
  const features = groupBy(documents.filter(isMain), featureFolderOf);
  const own = features.get(root);
  if (own) return [locationOf(root, own)];

  const featureFolders = new Set(features.keys());
  const isInsideFeature = (path: string): boolean =>
    path !== '' && (featureFolders.has(folderOf(path)) || isInsideFeature(folderOf(path)));
  return [
    ...[...features].filter(([folder]) => !isInsideFeature(folder)).map(([folder, files]) => locationOf(folder, files)),
    ...documents
      .filter((path) => !COMPANION_FILE.test(fileNameOf(path)) && !isInsideFeature(path))
      .map((path) => ({ path, files: [path] })),
  ].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** A folder that holds a spec.md is a feature, even one called `templates`; only an archive never is. */
function inCompanionFolder(path: string, prefix: string): boolean {
  const folders = path.slice(prefix.length).split('/').slice(0, -1);
  const isFeature = fileNameOf(path).toLowerCase() === 'spec.md' && /(^|\/)specs\/[^/]+\/[^/]+$/.test(path);
  return (isFeature ? folders.slice(0, -1) : folders).some((folder) => COMPANION_FOLDER.test(folder));
}

function featureFolderOf(path: string): string {
  return OPENSPEC_DELTA.exec(path)?.[1] ?? folderOf(path);
}

function locationOf(folder: string, mainFiles: string[]): SpecLocation {
  const rank = (path: string) => MAIN_FILES.indexOf(fileNameOf(path).toLowerCase());
  const files = mainFiles.toSorted((a, b) => rank(a) - rank(b));
  return { path: files.length === 1 && files[0] ? files[0] : folder, files };
}

const isFolder = (spec: SpecLocation): boolean => !spec.files.includes(spec.path);
const beside = (spec: SpecLocation, name: string): string =>
  join(isFolder(spec) ? spec.path : folderOf(spec.path), name);

export const signOffsPathOf = (spec: SpecLocation): string =>
  beside(spec, `${isFolder(spec) ? 'spec' : stemOf(spec.path)}.surety.yaml`);

export const sidecarPlanPathOf = (spec: SpecLocation): string => beside(spec, 'plan.json');

export const sidecarManifestPathOf = (spec: SpecLocation): string => beside(spec, 'spec.manifest.json');

/** Where the author may have said how to build it. A spec that shares its folder with others has none. */
export function approachPathsOf(spec: SpecLocation): string[] {
  if (!isFolder(spec) && !isMain(spec.path)) return [];
  const folder = isFolder(spec) ? spec.path : featureFolderOf(spec.path);
  return APPROACH_FILES.map((name) => join(folder, name));
}

/** A spec may lie outside the repository, and then no commit has it. */
export const isInRepository = (path: string): boolean => !path.startsWith('../');

/** A spec that is named for its feature may have other features' specs, and their sidecars, beside it. */
export const sharesItsFolder = (location: SpecLocation): boolean => approachPathsOf(location).length === 0;
