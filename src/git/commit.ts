import { askGit, git, tryGit, WITHOUT_HOOKS } from './git.ts';

const STAND_IN = ['-c', 'user.name=Surety', '-c', 'user.email=surety@localhost'];

/** Runs a command that makes a commit: under the user's identity and signing, or as Surety where git knows nobody. */
async function asAuthor(cwd: string, args: string[], message: string, env?: NodeJS.ProcessEnv): Promise<string> {
  const command = [...WITHOUT_HOOKS, '-c', 'maintenance.auto=false', ...args];
  const first = await tryGit(cwd, command, { input: message, env });
  if (first.status === 0) return first.stdout.toString().trim();
  const nobody = /identity unknown|empty ident/.test(first.stderr);
  return git(cwd, [...(nobody ? STAND_IN : []), ...command], { input: message, env });
}

/** Commits the index. The user's hooks do not run, since an agent may have just rewritten them. */
export async function commitIndex(cwd: string, message: string): Promise<void> {
  await asAuthor(cwd, ['commit', '--quiet', '--allow-empty', '--file=-'], message);
}

/** `author` holds git's variables for a commit that somebody else wrote. */
export async function commitTree(
  cwd: string,
  tree: string,
  parents: string[],
  message: string,
  author?: NodeJS.ProcessEnv,
): Promise<string> {
  // Unlike `git commit`, plumbing signs only when told to.
  const signs = (await askGit(cwd, ['config', '--type=bool', 'commit.gpgSign'])) === 'true';
  return asAuthor(
    cwd,
    ['commit-tree', ...(signs ? ['-S'] : []), ...parents.flatMap((parent) => ['-p', parent]), tree],
    message,
    author,
  );
}
