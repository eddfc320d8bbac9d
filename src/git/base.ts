import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SuretyError } from '../core/errors.ts';
import { askGit, git } from './git.ts';
import { resolveCommit } from './objects.ts';
import type { Repository } from './repository.ts';

const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop'];

export interface Head {
  commit: string;
  /** Null when HEAD is detached. */
  branch: string | null;
}

export async function currentHead(repo: Repository): Promise<Head> {
  const answer = await askGit(repo.root, ['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD', '--']);
  const [commit, ref = ''] = answer?.split('\n') ?? [];
  if (!commit) {
    throw new SuretyError('NO_COMMITS', `The repository at ${repo.root} has no commits.`, {
      next: 'Make a first commit: git add . && git commit -m "Start"',
    });
  }
  return { commit, branch: ref.startsWith('refs/heads/') ? ref.slice('refs/heads/'.length) : null };
}

/** Where `head` left `ref`, or the default branch when no ref is given. */
export async function findBase(
  repo: Repository,
  head: Head,
  ref?: string,
): Promise<{ commit: string; branch: string }> {
  const refs = ref === undefined ? await defaultRefs(repo, head) : [ref];
  const base = refs.length > 0 && (await askGit(repo.root, ['merge-base', '--end-of-options', head.commit, ...refs]));
  const name = (ref ?? refs[0] ?? 'main').replace(/^(refs\/(heads|remotes)\/)?(origin\/)?/, '');
  if (base) return { commit: base, branch: name };

  if (existsSync(join(repo.commonDir, 'shallow'))) {
    const source = /^[0-9a-f]{40}$/.test(name) ? name : `${name}:refs/remotes/origin/${name}`;
    throw new SuretyError(
      'SHALLOW_CLONE',
      `This clone is shallow, and lacks the commit where the change left ${name}.`,
      {
        next: [
          `git fetch --unshallow origin ${source}`,
          'In GitHub Actions, give actions/checkout `fetch-depth: 0`; in GitLab, set `GIT_DEPTH: 0`.',
        ],
      },
    );
  }
  const cause =
    ref === undefined
      ? 'Surety cannot tell which branch is the default one.'
      : (await resolveCommit(repo, ref))
        ? `HEAD and ${ref} have no commit in common.`
        : `The base "${ref}" is not a branch, tag or commit.`;
  throw new SuretyError('BASE_UNKNOWN', cause, {
    next: 'Name the branch that this change will be merged into: --base <branch>',
  });
}

/** The default branch and its remote copy. Git takes whichever of them shares more with the change. */
async function defaultRefs(repo: Repository, head: Head): Promise<string[]> {
  const listing = await git(repo.root, [
    'for-each-ref',
    '--format=%(refname) %(symref)',
    'refs/heads',
    'refs/remotes/origin',
  ]);
  const refs = new Map(listing.split('\n').map((line) => line.split(' ') as [string, string]));
  const copiesOf = (name: string) =>
    [`refs/remotes/origin/${name}`, `refs/heads/${name}`].filter((ref) => refs.has(ref));
  const announced = refs.get('refs/remotes/origin/HEAD')?.replace('refs/remotes/origin/', '');
  const usual = USUAL_DEFAULTS.find((name) => copiesOf(name).length > 0);
  // A clone of a working copy announces whatever branch was checked out there.
  const trustworthy = announced && (announced !== head.branch || USUAL_DEFAULTS.includes(announced) || !usual);

  const name = (trustworthy ? announced : usual) ?? (await onlyCandidate(repo, [...refs.keys()], head));
  if (!name) return [];
  // On the default branch itself, the change is whatever has not been pushed.
  return name === head.branch ? copiesOf(name).slice(0, 1) : copiesOf(name);
}

async function onlyCandidate(repo: Repository, refs: string[], head: Head): Promise<string | undefined> {
  const branches = refs.flatMap((ref) => /^refs\/heads\/(?!surety\/)(.+)/.exec(ref)?.[1] ?? []);
  const configured = await askGit(repo.root, ['config', 'init.defaultBranch']);
  if (configured && branches.includes(configured)) return configured;
  const others = branches.filter((name) => name !== head.branch);
  if (others.length > 1) return undefined;
  // One commit says little about the branches that a shallow clone left behind.
  return others[0] ?? (existsSync(join(repo.commonDir, 'shallow')) ? undefined : branches[0]);
}
