import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SuretyError } from '../../core/errors.ts';
import { listSome } from '../../core/words.ts';
import { checkoutOf, tipOf } from '../../git/branches.ts';
import { git, splitNul, WITHOUT_HOOKS, withoutGitLocation } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import { withScratchIndex } from '../../git/snapshot.ts';
import { gitDirOf, worktreeStatus } from '../../git/worktree.ts';
import { identify, isAlive, type ProcessIdentity } from '../../process/identity.ts';
import { supervise } from '../../process/supervise.ts';
import { readRecord, readText, writeJson } from '../../store/files.ts';

export interface Advance {
  branch: string;
  from: string;
  to: string;
}

/** On disk for as long as git may be moving the branch. */
interface Underway extends Advance {
  checkout: string | null;
  mover: ProcessIdentity | null;
}

const TIMEOUT_MS = 600_000;
const FAST_FORWARD = ['merge', '--quiet', '--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore'];

const recordFile = (repo: Repository) => join(repo.stateDir, 'advance.json');

function statOf(file: string) {
  try {
    return lstatSync(file);
  } catch {
    return null;
  }
}

async function pathsBetween(repo: Repository, { from, to }: Advance, filter = 'ADMT'): Promise<string[]> {
  return splitNul(await git(repo.root, ['diff-tree', '-r', '-z', '--name-only', `--diff-filter=${filter}`, from, to]));
}

/** Refuses a move that would lose or upset something of the user's. Returns the checkout that has the branch out. */
export async function requireClearWay(repo: Repository, move: Advance): Promise<string | null> {
  const { branch } = move;
  const refusal = (code: string, message: string, next: string) =>
    new SuretyError(code, message, { next, blocked: true, retryable: true });
  const [tip, checkout] = await Promise.all([tipOf(repo, branch), checkoutOf(repo, branch)]);
  if (tip !== move.from) throw refusal('BASE_MOVED', `${branch} moved while the merge was checked.`, 'Merge again.');
  const rebased = ['rebase-merge', 'rebase-apply'].map((folder) => readText(join(repo.gitDir, folder, 'head-name')));
  if (rebased.includes(`refs/heads/${branch}\n`)) {
    throw refusal('LOCAL_CHANGES', `${branch} is being rebased.`, 'Finish or abort the rebase, and merge again.');
  }
  if (!checkout) return null;

  const [{ changed }, paths, added] = await Promise.all([
    worktreeStatus(checkout),
    pathsBetween(repo, move),
    pathsBetween(repo, move, 'A'),
  ]);
  const edited = new Set(changed);
  const occupied = new Set(added.filter((path) => statOf(join(checkout, path))?.isDirectory() === false));
  const inTheWay = paths.filter((path) => edited.has(path) || occupied.has(path));
  if (inTheWay.length === 0) return checkout;
  throw refusal(
    'LOCAL_CHANGES',
    `The merge would overwrite uncommitted files in ${checkout}: ${listSome(inTheWay)}.`,
    'Commit, stash or move them, and merge again.',
  );
}

/** Moves a branch forward with its checkout. Git runs in a group of its own, so it finishes even if Surety is killed. */
export async function advance(repo: Repository, move: Advance): Promise<void> {
  const checkout = await requireClearWay(repo, move);
  const { branch, from, to } = move;
  const args = checkout ? [...FAST_FORWARD, to] : ['update-ref', '-m', 'surety', `refs/heads/${branch}`, to, from];
  const said: Buffer[] = [];
  await supervise({
    argv: ['git', ...WITHOUT_HOOKS, '-c', 'maintenance.auto=false', ...args],
    cwd: checkout ?? repo.root,
    env: { ...withoutGitLocation(process.env), GIT_REFLOG_ACTION: 'surety merge' },
    timeoutMs: TIMEOUT_MS,
    onSpawn: (pid) => writeJson(recordFile(repo), { ...move, checkout, mover: identify(pid) } satisfies Underway),
    onOutput: (chunk) => said.push(Buffer.from(chunk)),
  });
  await settleAdvance(repo);
  if ((await tipOf(repo, branch)) === to) return;
  throw new SuretyError('BASE_NOT_MOVED', `git did not move ${branch}: ${Buffer.concat(said).toString().trim()}`, {
    next: 'Fix what git reports, and merge again.',
    blocked: true,
    retryable: true,
  });
}

/** Waits for the last move to end. If git died or failed half way, puts the checkout back as it was. */
export async function settleAdvance(repo: Repository): Promise<void> {
  const move = readRecord<Underway>(recordFile(repo), 'branch');
  if (!move) return;
  while (move.mover && isAlive(move.mover)) await sleep(20);

  const { checkout, branch } = move;
  const began = statOf(recordFile(repo))?.mtimeMs ?? 0;
  const gitDir = checkout && (gitDirOf(checkout) ?? repo.commonDir);
  const locks = [
    join(repo.commonDir, 'refs/heads', `${branch}.lock`),
    ...(gitDir ? ['index', 'HEAD', 'ORIG_HEAD'].map((name) => join(gitDir, `${name}.lock`)) : []),
  ];
  const isFromThen = (file: string) => {
    const age = (statOf(file)?.mtimeMs ?? 0) - began;
    return age >= 0 && age < TIMEOUT_MS;
  };
  if ((await tipOf(repo, branch)) === move.from) {
    for (const lock of locks.filter(isFromThen)) rmSync(lock, { force: true });
    const isAnothers = locks.some(statOf);
    if (checkout && !isAnothers && checkout === (await checkoutOf(repo, branch))) await rollBack(repo, checkout, move);
  }
  rmSync(recordFile(repo));
}

/** Git unlinks a file, creates it, then fills it. A file in any other state has been edited since, and is left. */
async function rollBack(repo: Repository, checkout: string, move: Advance): Promise<void> {
  const differing = await withScratchIndex(async (env) => {
    await git(checkout, ['read-tree', move.to], { env });
    await git(checkout, ['update-index', '-q', '--refresh'], { env });
    return splitNul(await git(checkout, ['diff-files', '-z', '--name-only'], { env }));
  });
  const unlikeResult = new Set([...differing, ...(await pathsBetween(repo, move, 'D'))]);
  const added = new Set(await pathsBetween(repo, move, 'A'));
  const written = (await pathsBetween(repo, move)).filter(
    (path) => !unlikeResult.has(path) || !statOf(join(checkout, path))?.size,
  );
  if (written.length === 0) return;

  for (const path of written)
    if (added.has(path) && statOf(join(checkout, path))?.isDirectory() === false) rmSync(join(checkout, path));
  const reset = ['--literal-pathspecs', 'reset', '--quiet', '--pathspec-from-file=-', '--pathspec-file-nul', move.from];
  await git(checkout, [...WITHOUT_HOOKS, ...reset], { input: written.join('\0') });
  await git(checkout, [...WITHOUT_HOOKS, 'checkout-index', '--force', '--index', '-z', '--stdin'], {
    input: written.filter((path) => !added.has(path)).join('\0'),
  });
}
