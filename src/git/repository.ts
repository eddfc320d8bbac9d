import { homedir } from 'node:os';
import { basename, isAbsolute, join, sep } from 'node:path';
import { SuretyError } from '../core/errors.ts';
import { sha256 } from '../core/hash.ts';
import { writeIfChanged } from '../store/files.ts';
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
  return { root, gitDir, commonDir, stateDir: stateDirOf(root) };
}

function stateDirOf(root: string): string {
  const { XDG_STATE_HOME: chosen = '' } = process.env;
  const folder = join(isAbsolute(chosen) ? chosen : join(homedir(), '.local', 'state'), 'surety');
  // Some CI jobs have their home in the checkout. Surety's own files must not become part of the change.
  if (folder.startsWith(root + sep)) writeIfChanged(join(folder, '.gitignore'), '*\n');
  return join(folder, `${basename(root)}-${sha256(root).slice(0, 10)}`);
}
