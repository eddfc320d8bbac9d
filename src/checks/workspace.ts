import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { unique } from '../core/collections.ts';
import type { Config } from '../core/config/config.ts';
import { SuretyError } from '../core/errors.ts';
import { sha256 } from '../core/hash.ts';
import type { Repository } from '../git/repository.ts';
import { gitDirOf } from '../git/worktree.ts';
import { readRecord, writeJson } from '../store/files.ts';
import { borrowDependencies } from './checkout/borrow.ts';
import { borrowsDependencies, filesToCopy, secretsIn } from './checkout/copy.ts';
import { digestOfInputs } from './checkout/setup-inputs.ts';
import { slotAt } from './checkout/slot.ts';
import { listTree, putSubmodule, submodulesOf } from './checkout/tree.ts';
import { untrackedPaths } from './checkout/untracked.ts';
import { runSetup, type Watch } from './execute.ts';
import { copyInto, remove } from './paths.ts';

interface WorkspaceRecord {
  /** Of the inputs of the last `setup` that succeeded. */
  digest?: string;
  created: string[];
  /** What was untracked when a `setup` began that has not been seen to end. */
  before?: string[];
  submodules: Record<string, string>;
}

/**
 * Makes an agent's git worktree able to run the tests: `copy`, submodules, and `setup` or the user's dependencies.
 * Returns every untracked path that this or an earlier call created there. None of them may be committed.
 */
export async function prepareWorkspace(
  repo: Repository,
  worktree: string,
  config: Config,
  watch: Watch = {},
): Promise<string[]> {
  const dir = realpathSync(worktree);
  const file = recordFile(dir);
  const record = recordOf(dir) ?? { created: [], submodules: {} };
  const stored = JSON.stringify(record);
  const slot = workspaceSlot(repo, dir);
  const listing = await listTree(dir, 'HEAD');
  const note = (paths: string[]) => {
    record.created = unique([...record.created, ...paths]);
  };

  for (const submodule of submodulesOf(listing)) {
    if (record.submodules[submodule.path] === submodule.commit) continue;
    remove(slot.folder);
    mkdirSync(slot.folder, { recursive: true });
    await putSubmodule({ repo, dir, index: join(slot.folder, 'index') }, submodule);
    // Without a repository of its own, the folder is neither committed nor in the way of `git worktree remove`.
    remove(join(dir, submodule.path, '.git'));
    if (existsSync(join(repo.root, submodule.path, '.git'))) record.submodules[submodule.path] = submodule.commit;
  }

  const copies = filesToCopy(repo.root, config.copy, listing);
  note(copies.map(({ path }) => path));
  for (const { path, source } of copies) if (!existsSync(join(dir, path))) copyInto(dir, path, source);

  if (borrowsDependencies(config)) note(borrowDependencies(repo.root, dir, listing, record.created));
  if (config.setup && record.digest !== digestOfInputs(config.setup, listing, [])) {
    const before = new Set(record.before ?? untrackedPaths(dir, listing));
    writeJson(file, { ...record, digest: undefined, before: [...before] });
    const { ended, exitCode, output } = await runSetup(
      { repo, config, slot, dir, copiedSecrets: secretsIn(copies) },
      config.setup,
      watch,
    );
    note(untrackedPaths(dir, listing).filter((path) => !before.has(path)));
    const succeeded = ended === 'exited' && exitCode === 0;
    Object.assign(record, {
      before: undefined,
      digest: succeeded ? digestOfInputs(config.setup, listing, []) : undefined,
    });
    writeJson(file, record);
    watch.signal?.throwIfAborted();
    if (!succeeded) {
      const how = ended === 'timed_out' ? 'timed out' : `exited with ${exitCode}`;
      throw new SuretyError(
        'SETUP_FAILED',
        `\`setup\` (${config.setup}) ${how} in ${dir}:\n${output.slice(-2000).trim()}`,
        {
          next: 'Make `setup` in surety.yaml work in a fresh clone; `surety doctor` tries it.',
          blocked: true,
        },
      );
    }
  }
  if (JSON.stringify(record) !== stored) writeJson(file, record);
  return record.created.filter((path) => !listing.has(path));
}

/** Where `setup` keeps its own files for a worktree. */
export const workspaceSlot = (repo: Repository, worktree: string) =>
  slotAt(join(repo.stateDir, 'workspaces', sha256(realpathSync(worktree)).slice(0, 12)));

/** The untracked paths that preparing has created in a worktree. Without a record, the user's files are still known. */
export const preparedPaths = (repo: Repository, worktree: string, config: Config): string[] =>
  recordOf(worktree)?.created ?? filesToCopy(repo.root, config.copy).map(({ path }) => path);

/** The record lives and dies with the worktree's own git folder, so a new worktree at the same path starts afresh. */
const recordFile = (dir: string) => join(gitDirOf(dir) ?? join(dir, '.git'), 'surety-workspace.json');

const recordOf = (dir: string) => readRecord<WorkspaceRecord>(recordFile(dir), 'created');
