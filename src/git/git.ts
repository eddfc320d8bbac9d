import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { SuretyError } from '../core/errors.ts';

export interface GitOptions {
  input?: string | Uint8Array;
  env?: NodeJS.ProcessEnv;
}

export interface GitResult {
  status: number | null;
  stdout: Buffer;
  stderr: string;
}

/** A git hook that calls Surety passes these on, and they would aim every command at the hook's own checkout. */
const LOCATION_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR', 'GIT_PREFIX'];

export function withoutGitLocation(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !LOCATION_VARIABLES.includes(name)));
}

/** Runs git and leaves its exit status to the caller. */
export function tryGit(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const env = {
    ...withoutGitLocation(process.env),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    LC_MESSAGES: 'C',
    ...options.env,
  };
  return new Promise((resolve, reject) => {
    const child = spawn('git', args, { cwd, env, stdio: [options.input === undefined ? 'ignore' : 'pipe'] });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout?.on('data', (chunk) => stdout.push(chunk));
    child.stderr?.on('data', (chunk) => stderr.push(chunk));
    child.stdin?.on('error', () => {}).end(options.input);
    child.on('error', () => reject(cannotStart(cwd)));
    child.on('close', (status) =>
      resolve({ status, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString().trim() }),
    );
  });
}

export async function gitBytes(cwd: string, args: string[], options?: GitOptions): Promise<Buffer> {
  const { status, stdout, stderr } = await tryGit(cwd, args, options);
  if (status === 0) return stdout;
  const command = args.find((arg, index) => !arg.startsWith('-') && args[index - 1] !== '-c');
  throw new SuretyError('GIT_FAILED', `git ${command} failed in ${cwd}: ${stderr || stdout}`, {
    next: 'Fix what git reports, then run the command again.',
    retryable: true,
  });
}

/** Git's output without its last line end. */
export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(cwd, args, options)).toString().replace(/\n$/, '');
}

/** Git's output, or null when it exits with a failure. */
export async function askGit(cwd: string, args: string[], options?: GitOptions): Promise<string | null> {
  const { status, stdout } = await tryGit(cwd, args, options);
  return status === 0 ? stdout.toString().replace(/\n$/, '') : null;
}

export const splitNul = (output: string): string[] => output.split('\0').filter(Boolean);

/** For commands on Surety's own checkouts, where the user's hooks have no business. */
export const WITHOUT_HOOKS = ['-c', 'core.hooksPath=/dev/null'];

function cannotStart(cwd: string): SuretyError {
  return existsSync(cwd)
    ? new SuretyError('GIT_MISSING', 'git is not on the PATH.', { next: 'Install git 2.38 or later.' })
    : new SuretyError('FOLDER_MISSING', `${cwd} does not exist.`, { next: 'Run the command again.', retryable: true });
}
