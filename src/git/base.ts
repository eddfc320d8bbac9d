import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SuretyError } from '../core/errors.ts';
import { shellWord } from '../core/words.ts';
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
  const refs = ref === undefined ? await defaultRefs(repo, head) : await namedRefs(repo, ref);
  const base = refs.length > 0 && (await askGit(repo.root, ['merge-base', '--end-of-options', head.commit, ...refs]));
  const name = (ref ?? refs[0])?.replace(/^(refs\/(heads|remotes)\/)?(origin\/)?/, '');
  if (base && name) return { commit: base, branch: name };

  const isShallow = isShallowClone(repo);
  if (isShallow || (refs.length === 0 && (await onlyFetchedBranch(repo)))) {
    const lack = `lacks the commit where the change left ${name ?? 'the default branch'}`;
    throw new SuretyError('SHALLOW_CLONE', `This clone ${isShallow ? 'is shallow' : 'has one branch'}, and ${lack}.`, {
      next: [
        fetchCommand(name, isShallow),
        'In GitHub Actions, give actions/checkout `fetch-depth: 0`; in GitLab, set `GIT_DEPTH: 0`.',
        ...(name ? [] : ['If the clone has the base already, name it: --base <branch>']),
      ],
    });
  }
  throw new SuretyError('BASE_UNKNOWN', whyNoBase(ref, refs.length > 0), {
    next: 'Name the branch that this change will be merged into: --base <branch>',
  });
}

function whyNoBase(ref: string | undefined, exists: boolean): string {
  if (ref === undefined) return 'Surety cannot tell which branch is the default one.';
  return exists ? `HEAD and ${ref} have no commit in common.` : `The base "${ref}" is not a branch, tag or commit.`;
}

const isShallowClone = (repo: Repository): boolean => existsSync(join(repo.commonDir, 'shallow'));

/** The branch of a `--single-branch` clone. */
async function onlyFetchedBranch(repo: Repository): Promise<string | undefined> {
  const refspecs = await askGit(repo.root, ['config', '--get-all', 'remote.origin.fetch']);
  return /^\+?refs\/heads\/([^*:]+):[^\n]+$/.exec(refspecs ?? '')?.[1];
}

/** The refspec is spelt out, since a single-branch clone would store no other branch that it fetched. */
function fetchCommand(base: string | undefined, isShallow: boolean): string {
  const isBranch = base !== undefined && !/^[0-9a-f]{7,64}$|^HEAD\b|[~^]|@\{/.test(base);
  const refspec = isBranch ? `+${base}:refs/remotes/origin/${base}` : '+refs/heads/*:refs/remotes/origin/*';
  const fetch = `git fetch ${isShallow ? '--unshallow ' : ''}origin ${shellWord(refspec)}`;
  return base === undefined ? `${fetch} && git remote set-head origin --auto` : fetch;
}

/** A clone in CI has only the remote's copy of a branch. */
async function namedRefs(repo: Repository, ref: string): Promise<string[]> {
  for (const each of [ref, `refs/remotes/origin/${ref}`]) if (await resolveCommit(repo, each)) return [each];
  return [];
}

/** The default branch and its remote copy. Git takes whichever of them shares more with the change. */
async function defaultRefs(repo: Repository, head: Head): Promise<string[]> {
  const listing = await git(repo.root, [
    'for-each-ref',
    '--format=%(refname) %(objectname) %(symref)',
    'refs/heads',
    'refs/remotes/origin',
  ]);
  const refs = new Map(listing.split('\n').map((line) => [line.split(' ')[0] ?? '', line.split(' ').slice(1)]));
  const copiesOf = (name: string) =>
    [`refs/remotes/origin/${name}`, `refs/heads/${name}`].filter((ref) => refs.has(ref));
  const [announcedCommit, announcedRef] = refs.get('refs/remotes/origin/HEAD') ?? [];
  const announced = announcedRef?.replace('refs/remotes/origin/', '');
  const usual = USUAL_DEFAULTS.find((name) => copiesOf(name).length > 0);
  // A clone of a working copy announces whatever branch was checked out there.
  const isOwn = head.branch === null ? announcedCommit === head.commit : announced === head.branch;
  const trustworthy = announced && (!isOwn || USUAL_DEFAULTS.includes(announced));

  const name = (trustworthy ? announced : usual) ?? (await lastResort(repo, [...refs.keys()], head, announced));
  if (!name) return [];
  // On the default branch itself, the change is whatever has not been pushed.
  return name === head.branch ? copiesOf(name).slice(0, 1) : copiesOf(name);
}

async function lastResort(repo: Repository, refs: string[], head: Head, announced?: string) {
  // The one branch of such a clone is likely the change itself, which would then be compared with itself.
  const fetched = await onlyFetchedBranch(repo);
  const hasOtherRemote = refs.some(
    (ref) => /^refs\/remotes\//.test(ref) && !/\/HEAD$/.test(ref) && ref !== `refs/remotes/origin/${fetched}`,
  );
  if (fetched && !hasOtherRemote && (head.branch ?? fetched) === fetched) return undefined;
  if (announced) return announced;

  const branches = refs.flatMap((ref) => /^refs\/heads\/(?!surety\/)(.+)/.exec(ref)?.[1] ?? []);
  const configured = await askGit(repo.root, ['config', 'init.defaultBranch']);
  if (configured && branches.includes(configured)) return configured;
  const others = branches.filter((name) => name !== head.branch);
  if (others.length > 1) return undefined;
  // One commit says little about the branches that a shallow clone left behind.
  return others[0] ?? (isShallowClone(repo) ? undefined : branches[0]);
}
