import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SuretyError } from '../../core/errors.ts';
import { sha256 } from '../../core/hash.ts';
import { askGit, git, splitNul, WITHOUT_HOOKS } from '../../git/git.ts';
import { openRepository, type Repository } from '../../git/repository.ts';
import { makeFolders, realPath, remove, requireInRepository, vacate } from '../paths.ts';

/** By path: the file's text, null to delete it, or the commit whose copy to take. */
export type Overlay = ReadonlyMap<string, string | null | { commit: string }>;

/** By path, a mode and an id that changes with the content. */
export type Listing = Map<string, string>;

export interface Tree {
  /** Lends its objects, filters and attributes. Nothing is written to it. */
  repo: Repository;
  dir: string;
  /** Out of reach of the code that runs in `dir`. */
  index: string;
}

const SUBMODULE = '160000 ';
const PLAIN_CHECKOUT = [
  'core.sparseCheckout',
  'core.splitIndex',
  'core.fsmonitor',
  'core.untrackedCache',
  'core.ignoreStat',
  'submodule.recurse',
].flatMap((setting) => ['-c', `${setting}=false`]);

function gitIn({ repo, dir, index }: Tree, args: string[], input?: string): Promise<string> {
  const env = { GIT_DIR: repo.gitDir, GIT_WORK_TREE: dir, GIT_INDEX_FILE: index };
  return git(dir, [...WITHOUT_HOOKS, ...PLAIN_CHECKOUT, '--literal-pathspecs', ...args], { env, input });
}

export async function listTree(cwd: string, commit: string): Promise<Listing> {
  const rows = splitNul(await git(cwd, ['ls-tree', '-r', '-z', '--full-tree', commit]));
  return new Map(rows.map((row) => [row.slice(row.indexOf('\t') + 1), row.slice(0, row.indexOf('\t'))]));
}

export const submodulesOf = (listing: Listing): { path: string; commit: string }[] =>
  [...listing]
    .filter(([, entry]) => entry.startsWith(SUBMODULE))
    .map(([path, entry]) => ({ path, commit: entry.slice(entry.lastIndexOf(' ') + 1) }));

/** Leaves in the tree exactly the commit with its overlay and submodules, and the folders in `keep`. */
export async function putTree(tree: Tree, commit: string, overlay: Overlay = new Map(), keep: string[] = []) {
  mkdirSync(tree.dir, { recursive: true });
  const [listing, refs] = await settleAll([
    listTree(tree.repo.root, commit),
    git(tree.repo.root, ['for-each-ref', '--format=%(objectname) %(refname)']),
    resetFiles(tree, commit, keep),
  ]);
  await applyOverlay(tree, overlay, listing);
  await writeGitFolder(tree, commit, refs);
  for (const submodule of submodulesOf(listing)) {
    const inner = await putSubmodule(tree, submodule, keep);
    for (const [path, entry] of inner) listing.set(`${submodule.path}/${path}`, entry);
  }
  return listing;
}

/** `Promise.all`, but no git is still writing when a failure is reported. */
async function settleAll<T extends readonly unknown[] | []>(work: T) {
  await Promise.allSettled(work);
  return Promise.all(work);
}

async function resetFiles(tree: Tree, commit: string, keep: string[]): Promise<void> {
  const isNew = !existsSync(join(tree.dir, '.git')) && !existsSync(tree.index);
  if (isNew) remove(tree.dir);
  mkdirSync(tree.dir, { recursive: true });
  await gitIn(tree, ['read-tree', '--reset', '-u', commit]);
  const kept = keep.map((path) => `--exclude=/${path.replace(/[\\*?[ ]/g, '\\$&')}`);
  if (!isNew) await gitIn(tree, ['clean', '-ffdxq', ...kept]);
}

/** From the user's own copy, with no network. One that the user never fetched stays empty, as it is for them. */
export async function putSubmodule(parent: Tree, at: { path: string; commit: string }, keep: string[] = []) {
  const source = join(parent.repo.root, at.path);
  makeFolders(parent.dir, at.path);
  const dir = join(parent.dir, at.path);
  if (!existsSync(join(source, '.git'))) {
    mkdirSync(vacate(parent.dir, at.path));
    return new Map<string, string>();
  }
  if ((await askGit(source, ['cat-file', '-e', at.commit])) === null) {
    throw new SuretyError('SUBMODULE_NOT_FETCHED', `The submodule ${source} does not have commit ${at.commit}.`, {
      next: 'Run `git fetch` in the submodule.',
    });
  }
  const index = join(dirname(parent.index), `index-${sha256(dir).slice(0, 12)}`);
  const kept = keep.filter((path) => path.startsWith(`${at.path}/`)).map((path) => path.slice(at.path.length + 1));
  return putTree({ repo: await openRepository(source), dir, index }, at.commit, undefined, kept);
}

async function applyOverlay(tree: Tree, overlay: Overlay, listing: Listing): Promise<void> {
  const borrowed = new Map<string, string[]>();
  const drop = (path: string) => {
    listing.delete(path);
    const folder = dirname(join(tree.dir, path));
    if (realPath(folder) === folder) remove(join(tree.dir, path));
  };
  for (const [path, content] of overlay) {
    requireInRepository(path, 'An overlay');
    if (content === null) drop(path);
    else if (typeof content !== 'string') {
      if (!borrowed.has(content.commit)) borrowed.set(content.commit, []);
      borrowed.get(content.commit)?.push(path);
    } else {
      const executable = listing.get(path)?.startsWith('100755');
      writeFileSync(vacate(tree.dir, path), content, { mode: executable ? 0o755 : 0o644 });
      listing.set(path, sha256(content));
    }
  }
  for (const [commit, paths] of borrowed) {
    const source = await listTree(tree.repo.root, commit);
    for (const path of paths) {
      const entry = source.get(path);
      if (entry) listing.set(path, entry);
      else drop(path);
    }
    const present = paths.filter((path) => source.has(path));
    const restore = ['restore', '--source', commit, '-SW', '--pathspec-from-file=-', '--pathspec-file-nul'];
    if (present.length > 0) await gitIn(tree, restore, present.join('\0'));
  }
}

/**
 * A throwaway repository for the check's own git commands, with the user's history and refs.
 * Surety never runs git on it, so hooks or settings that a check plants there reach nobody.
 */
async function writeGitFolder({ repo, dir, index }: Tree, commit: string, refs: string): Promise<void> {
  const id = /^[0-9a-f]{40,64}$/.test(commit) ? commit : await git(repo.root, ['rev-parse', `${commit}^{commit}`]);
  const folder = vacate(dir, '.git');
  for (const path of ['objects/info', 'refs']) mkdirSync(join(folder, path), { recursive: true });
  const format = id.length === 64 ? 'sha256' : 'sha1';
  const config = format === 'sha1' ? '' : `[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n`;
  writeFileSync(join(folder, 'config'), config);
  writeFileSync(join(folder, 'HEAD'), `${id}\n`);
  writeFileSync(join(folder, 'packed-refs'), refs && `${refs}\n`);
  writeFileSync(join(folder, 'objects/info/alternates'), `${join(repo.commonDir, 'objects')}\n`);
  copyFileSync(index, join(folder, 'index'));
  const shallow = join(repo.commonDir, 'shallow');
  if (existsSync(shallow)) copyFileSync(shallow, join(folder, 'shallow'));
}
