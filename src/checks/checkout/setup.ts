import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readRecord, writeJson } from '../../store/files.ts';
import { type Place, runSetup, type Watch } from '../execute.ts';
import { copyInto, isThere, realPath, remove } from '../paths.ts';
import { digestOfInputs, isManifest, watchAccess } from './setup-inputs.ts';
import type { Slot } from './slot.ts';
import type { Listing } from './tree.ts';
import { isInstalled, untrackedPaths } from './untracked.ts';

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

const recordFile = (slot: Slot) => join(slot.folder, 'setup.json');

const lastSetup = (slot: Slot) => readRecord<SetupRecord>(recordFile(slot), 'digest');

export const forgetSetup = (slot: Slot): void => remove(recordFile(slot));

export const installedFolders = (slot: Slot): string[] => Object.keys(lastSetup(slot)?.installed ?? {});

/** Runs `setup` unless what it left last time still holds. Returns its run when that failed. */
export async function ensureSetup(
  checkout: Place & { listing: Listing },
  command: string,
  copied: string,
  watch: Watch,
) {
  const { slot, dir, listing } = checkout;
  const saved = join(slot.folder, 'built');
  const digestOf = (read: string[]) => digestOfInputs(command, listing, read) + copied;

  const last = lastSetup(slot);
  const folders = Object.keys(last?.installed ?? {});
  const isWhole =
    last &&
    folders.every((path) => isIntact(dir, path, last)) &&
    last.built.every((path) => isThere(join(saved, path)));
  if (isWhole && last.digest === digestOf(last.read)) {
    for (const path of folders) prune(join(dir, path), last.installed[path] ?? []);
    for (const path of last.built) copyInto(dir, path, join(saved, path));
    return null;
  }

  forgetSetup(slot);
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
