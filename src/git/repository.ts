import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { SuretyError } from '../core/errors.ts';
import { sha256 } from '../core/hash.ts';
import { tryGit } from './git.ts';

export interface Repository {
  /** The top of the user's checkout. */
  root: string;
  gitDir: string;
  /** Shared by all worktrees. */
  commonDir: string;
  /** Surety's worktrees, checkouts and caches: outside the repository, where its test runner never looks. */
  stateDir: string;
}

export async function openRepository(cwd: string): Promise<Repository> {
  const query = ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-dir', '--git-common-dir'];
  const { status, stdout, stderr } = await tryGit(cwd, query);
  const [root, gitDir, commonDir] = stdout.toString().split('\n');
  if (status !== 0 || !root || !gitDir || !commonDir) {
    const cause = /not a git repository/.test(stderr) ? 'is not in a git repository.' : `cannot be used: ${stderr}`;
    throw new SuretyError('NOT_A_REPOSITORY', `${cwd} ${cause}`, {
      next: 'Run Surety inside your project, or start one with `git init` and a first commit.',
    });
  }
  const stateHome = process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state');
  const fingerprint = sha256(root).slice(0, 10);
  return { root, gitDir, commonDir, stateDir: join(stateHome, 'surety', `${basename(root)}-${fingerprint}`) };
}
