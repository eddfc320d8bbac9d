import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import type { Config } from '../../core/config/config.ts';
import type { Repository } from '../../git/repository.ts';
import { readText, writeJson } from '../../store/files.ts';
import { type Execution, type Place, runSetup, type Watch } from '../execute.ts';
import { copyInto, realPath, remove } from '../paths.ts';
import { borrowDependencies } from './borrow.ts';
import { digestOfCopies, filesToCopy } from './copy.ts';
import { editableFolders } from './editable-installs.ts';
import { digestOfInputs, isManifest, watchAccess } from './setup-inputs.ts';
import type { Slot } from './slot.ts';
import { type Listing, type Overlay, putTree, type Tree } from './tree.ts';
import { isInstalled, untrackedPaths } from './untracked.ts';

export interface Checkout extends Place {
  listing: Listing;
  /** What a command needs in order to use this tree's code with the user's dependencies. */
  env: NodeJS.ProcessEnv;
  failedSetup: Execution | null;
}

/** What the last `setup` that succeeded read and left. */
interface SetupRecord {
  digest: string;
  read: string[];
  /** Folders of dependencies, which stay in place, each with its entries. */
  installed: Record<string, string[]>;
  /** Everything else, which each run gets afresh from a copy. */
  built: string[];
}

const CACHES = ['.cache', '.vite', '.vite-temp', '.vitest', '.tmp'];

/** Puts the slot's checkout at a commit, with nothing of any earlier run in it, and ready to run a check. */
export async function prepareCheckout(
  repo: Repository,
  config: Config,
  slot: Slot,
  { commit, overlay, ...watch }: { commit: string; overlay?: Overlay } & Watch,
): Promise<Checkout> {
  // Some tools name things after the project's folder.
  const dir = join(slot.folder, 'tree', basename(repo.root));
  const tree = { repo, dir, index: join(slot.folder, 'index') };
  const record = config.setup ? readRecord(slot) : null;
  if (!record) remove(recordFile(slot));
  const listing = await putOrRebuild(slot, tree, commit, overlay, Object.keys(record?.installed ?? {}));

  const copies = filesToCopy(repo.root, config.copy, listing);
  for (const { path, source } of copies) copyInto(dir, path, source);
  const checkout: Checkout = { repo, config, slot, dir, listing, env: {}, failedSetup: null };
  const editable = editableFolders(repo.root, dir, listing);
  if (editable.length > 0) checkout.env.PYTHONPATH = editable.join(delimiter);

  if (config.setup) {
    checkout.failedSetup = await ensureSetup(checkout, config.setup, digestOfCopies(copies), watch);
  } else {
    borrowDependencies(repo.root, dir, listing);
    // These would reinstall the project into the user's own environment.
    Object.assign(checkout.env, { UV_NO_SYNC: '1', pnpm_config_verify_deps_before_run: 'false' });
  }
  return checkout;
}

const recordFile = (slot: Slot) => join(slot.folder, 'setup.json');

function readRecord(slot: Slot): SetupRecord | null {
  try {
    return JSON.parse(readText(recordFile(slot)) ?? 'null');
  } catch {
    return null;
  }
}

/** Whatever a crash or a check did to the slot, an empty one works. */
async function putOrRebuild(slot: Slot, tree: Tree, commit: string, overlay: Overlay | undefined, keep: string[]) {
  const isSound = realPath(tree.dir) === tree.dir;
  const listing = isSound && (await putTree(tree, commit, overlay, keep).catch(() => null));
  if (listing) return listing;
  remove(recordFile(slot));
  for (const name of readdirSync(slot.folder)) remove(join(slot.folder, name));
  return putTree(tree, commit, overlay);
}

async function ensureSetup(checkout: Checkout, command: string, copied: string, watch: Watch) {
  const { slot, dir, listing } = checkout;
  const saved = join(slot.folder, 'built');
  const digestOf = (read: string[]) => digestOfInputs(command, listing, read) + copied;

  const last = readRecord(slot);
  const folders = Object.keys(last?.installed ?? {});
  if (last && last.digest === digestOf(last.read) && folders.every((path) => isIntact(dir, path, last))) {
    for (const path of folders) prune(join(dir, path), last.installed[path] ?? []);
    for (const path of last.built) copyInto(dir, path, join(saved, path));
    return null;
  }

  remove(recordFile(slot));
  remove(saved);
  for (const path of folders) if (realPath(join(dir, path)) === join(dir, path)) remove(join(dir, path));
  const before = new Set(untrackedPaths(dir, listing));
  const accessed = watchAccess(dir, listing);
  const execution = await runSetup(checkout, command, watch);
  if (execution.exitCode !== 0 || execution.ended !== 'exited') return execution;

  const access = accessed();
  const made = untrackedPaths(dir, listing).filter((path) => !before.has(path) && basename(path) !== '__pycache__');
  const installed = made.filter((path) => isInstalled(dir, path) && realPath(join(dir, path)) === join(dir, path));
  const rewritten = access.written.filter((path) => !isManifest(path) && existsSync(join(dir, path)));
  const built = [...made.filter((path) => !installed.includes(path)), ...rewritten];
  mkdirSync(saved);
  for (const path of built) copyInto(saved, path, join(dir, path));
  // Where reads are not recorded, anything but a plain installation may have read everything.
  const everything = () => ['./', ...[...listing.keys()].flatMap((path) => [path, path.replace(/[^/]*$/, '')])];
  const read = [...(access.read ?? (built.length > 0 ? everything() : [])), ...rewritten];
  const entriesOf = (path: string) => readdirSync(join(dir, path)).filter((name) => !CACHES.includes(name));
  const record: SetupRecord = {
    digest: digestOf(read),
    read,
    installed: Object.fromEntries(installed.map((path) => [path, entriesOf(path)])),
    built,
  };
  writeJson(recordFile(slot), record);
  return null;
}

function isIntact(dir: string, path: string, record: SetupRecord): boolean {
  const folder = join(dir, path);
  if (realPath(`${folder}/`) !== folder) return false;
  const present = new Set(readdirSync(folder));
  return record.installed[path]?.every((name) => present.has(name)) ?? false;
}

function prune(folder: string, entries: string[]): void {
  const wanted = new Set(entries);
  for (const name of readdirSync(folder)) if (!wanted.has(name)) remove(join(folder, name));
}
