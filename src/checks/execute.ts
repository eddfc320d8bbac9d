import { mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Config } from '../core/config/config.ts';
import type { Repository } from '../git/repository.ts';
import { type Ending, shellCommand, supervise } from '../process/supervise.ts';
import type { Slot } from './checkout/slot.ts';
import { confinedEnvironment } from './environment.ts';
import { openLog } from './log.ts';
import { remove } from './paths.ts';
import { chooseSandbox } from './sandbox/sandbox.ts';
import { secretValues } from './secrets.ts';

/** A tree in which the project's code runs. */
export interface Place {
  repo: Repository;
  config: Config;
  slot: Slot;
  dir: string;
  /** What the files that `copy` brought hold. */
  copiedSecrets: string[];
}

export interface Watch {
  signal?: AbortSignal;
  /** Redacted output is appended to it. */
  logFile?: string;
}

export interface Command extends Watch {
  argv: string[];
  timeoutMs: number;
  env?: NodeJS.ProcessEnv;
  /** Secret variables that it may see, besides those that the config gives to everything. */
  secrets?: string[];
  /** It installs packages, and so may read the logins of package registries. */
  installs?: boolean;
  onSpawn?: () => void;
}

export interface Execution {
  ended: Ending['reason'];
  exitCode: number | null;
  durationMs: number;
  /** The redacted end of the output. */
  output: string;
  sandboxed: boolean;
}

const SETUP_TIMEOUT_MS = 30 * 60_000;

export const tempFolderOf = ({ slot }: Place): string => join(slot.folder, 'tmp');

export const secretsOf = ({ config, copiedSecrets }: Place, named: string[] = []): string[] => [
  ...secretValues(process.env, [...config.env, ...named]),
  ...copiedSecrets,
];

export function emptyTempFolder(place: Place): void {
  remove(tempFolderOf(place));
  mkdirSync(tempFolderOf(place), { recursive: true });
}

/** Runs the project's code: without the user's secrets, confined where that can be had, and with bounded output. */
export async function execute(place: Place, command: Command): Promise<Execution> {
  const { repo, config, slot, dir } = place;
  const named = [...config.env, ...(command.secrets ?? [])];
  const sandbox = await chooseSandbox(config.sandbox);
  const temp = tempFolderOf(place);
  const inherited = confinedEnvironment(repo.root, dir, named);
  const env: NodeJS.ProcessEnv = { ...inherited, TMPDIR: temp, ...command.env };
  if (command.env?.PYTHONPATH && inherited.PYTHONPATH) env.PYTHONPATH += delimiter + inherited.PYTHONPATH;

  for (let attempt = 1; ; attempt++) {
    const confined = sandbox?.confine({
      repo,
      dir,
      temp,
      env,
      argv: command.argv,
      installs: command.installs,
      lean: attempt > 1,
    });
    const log = openLog(command.logFile, secretsOf(place, command.secrets));
    const started = performance.now();
    const { reason, exitCode } = await supervise({
      argv: confined?.argv ?? command.argv,
      cwd: dir,
      env: confined?.env ?? env,
      timeoutMs: command.timeoutMs,
      signal: command.signal,
      pidFile: slot.pidFile,
      endDaemons: !sandbox,
      onSpawn: command.onSpawn,
      onOutput: (chunk) => log.write(chunk),
    });
    const output = log.close().replaceAll(`${dir}/`, '');
    // A folder that was to be mounted can vanish while the sandbox starts.
    if (sandbox && exitCode === 1 && /^bwrap: .*\n$/.test(output) && attempt === 1) continue;
    return {
      ended: reason,
      exitCode,
      durationMs: Math.round(performance.now() - started),
      output,
      sandboxed: !!sandbox,
    };
  }
}

export function runSetup(place: Place, command: string, { signal, logFile }: Watch): Promise<Execution> {
  emptyTempFolder(place);
  return execute(place, { argv: shellCommand(command), timeoutMs: SETUP_TIMEOUT_MS, installs: true, signal, logFile });
}
