import { randomBytes } from 'node:crypto';
import { copyFileSync, existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Check, Config } from '../core/config/config.ts';
import { sha256 } from '../core/hash.ts';
import type { Repository } from '../git/repository.ts';
import { withLock } from '../process/lock.ts';
import { endOrphan, shellCommand } from '../process/supervise.ts';
import { type Checkout, prepareCheckout } from './checkout/checkout.ts';
import { withSlot } from './checkout/slot.ts';
import type { Overlay } from './checkout/tree.ts';
import {
  type Command,
  type Execution,
  emptyTempFolder,
  execute,
  secretsOf,
  tempFolderOf,
  type Watch,
} from './execute.ts';
import { focusCommand } from './focus.ts';
import { freePort } from './free-port.ts';
import { keepGoingEnvironment, keepScriptsGoing, withoutFailFast } from './keep-going.ts';
import { clearReports, type Report, readReports } from './report/read-reports.ts';

export interface CheckJob extends Watch {
  name: string;
  check: Check;
  /** An authorised command that runs in place of `check.run`, with no shell. */
  argv?: string[];
  commit: string;
  overlay?: Overlay;
  /** Test files, relative to the repository. A check with no `focus` command runs whole. */
  focus?: readonly string[];
  /** Turns fail-fast off. The exit code then says less than the report. */
  keepGoing?: boolean;
  /** In place of the check's own. It does not cover `setup`. */
  timeoutMs?: number;
}

export interface CheckRun extends Omit<Execution, 'ended'> {
  /** After a failed `setup` or `before` no test has run, and the exit code and output are that command's. */
  ended: Execution['ended'] | 'setup_failed' | 'before_failed';
  /** Null when the check names none. */
  report: Report | null;
}

const AFTER_TIMEOUT_MS = 60_000;

/** One shell runs all three, so that a server which `before` starts lives until `after` has run. */
const WITH_HOOKS = `before=$1 after=$2; shift 2
/bin/sh -c "$before" && { : >"$TMPDIR/.surety-before"; "$@"; }; status=$?
/bin/sh -c "$after"; : >"$TMPDIR/.surety-after"; exit $status`;

/** Runs one check on one tree, in a clean checkout that nothing else is using. */
export function runCheck(repo: Repository, config: Config, job: CheckJob): Promise<CheckRun> {
  return withSlot(repo, async (slot) => {
    const checkout = await prepareCheckout(repo, config, slot, job);
    const { report } = job.check;
    if (report) clearReports(checkout.dir, report);
    const { failedSetup } = checkout;
    const run: Omit<CheckRun, 'report'> = failedSetup
      ? { ...failedSetup, ended: failedSetup.ended === 'aborted' ? 'aborted' : 'setup_failed' }
      : await inTurn(checkout, job);
    return { ...run, report: report ? await readReports(checkout, report, secretsOf(checkout, job.check.env)) : null };
  });
}

async function inTurn(checkout: Checkout, job: CheckJob) {
  if (!job.check.exclusive) return runCommands(checkout, job);
  const lock = join(dirname(checkout.repo.stateDir), 'exclusive', sha256(job.name).slice(0, 16));
  const pidFile = `${lock}.pid`;
  const work = async () => {
    // A run whose Surety was killed has lost the lock, and may still be using the database.
    await endOrphan(pidFile);
    try {
      return await runCommands(checkout, job, () => copyFileSync(checkout.slot.pidFile, pidFile));
    } finally {
      rmSync(pidFile, { force: true });
    }
  };
  return withLock(lock, work, job.signal).catch((error) => {
    if (!job.signal?.aborted) throw error;
    return { ended: 'aborted' as const, exitCode: null, durationMs: 0, output: '', sandboxed: false };
  });
}

async function runCommands(checkout: Checkout, job: CheckJob, onSpawn?: () => void): Promise<Omit<CheckRun, 'report'>> {
  const { before, after, timeout, env: secrets } = job.check;
  const env = {
    ...checkout.env,
    ...(job.keepGoing && keepGoingEnvironment()),
    // It starts with a letter and has no punctuation, so that it can name a database.
    SURETY_RUN_ID: `r${randomBytes(6).toString('hex')}`,
    SURETY_PORT: String(await freePort()),
  };
  const { signal, logFile, timeoutMs = timeout } = job;
  const command: Command = { argv: argvOf(job), timeoutMs, env, secrets, signal, logFile, onSpawn };
  if (job.keepGoing) keepScriptsGoing(checkout.dir, checkout.listing.keys(), command.argv);
  emptyTempFolder(checkout);
  if (!before && !after) return execute(checkout, command);

  const argv = [...shellCommand(WITH_HOOKS), 'sh', before ?? ':', after ?? ':', ...command.argv];
  const run = await execute(checkout, { ...command, argv });
  const passed = (hook: string) => existsSync(join(tempFolderOf(checkout), `.surety-${hook}`));
  if (after && run.ended !== 'exited' && !passed('after')) {
    await execute(checkout, { ...command, argv: shellCommand(after), timeoutMs: AFTER_TIMEOUT_MS, signal: undefined });
  }
  const failedBefore = before && run.ended === 'exited' && run.exitCode !== 0 && !passed('before');
  return failedBefore ? { ...run, ended: 'before_failed' } : run;
}

function argvOf({ argv, check, focus, keepGoing }: CheckJob): string[] {
  if (argv) return argv;
  const adjust = keepGoing ? withoutFailFast : (command: string) => command;
  return shellCommand(check.focus && focus?.length ? focusCommand(adjust(check.focus), focus) : adjust(check.run));
}
