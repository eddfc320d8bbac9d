import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { secretValues } from '../../checks/secrets.ts';
import { branchOf } from '../../core/cycle/branch.ts';
import { SuretyError } from '../../core/errors.ts';
import { redact } from '../../core/redact.ts';
import { git, tryGit, WITHOUT_HOOKS } from '../../git/git.ts';
import { resolveCommit } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { withLock } from '../../process/lock.ts';

/** Outside refs/heads, so that an ordinary fetch does not bring them and no CI runs on them. */
export const recordRef = (featureId: string): string => `refs/surety/features/${featureId}`;
export const trackingRef = (featureId: string): string => `refs/remotes/origin/${branchOf(featureId)}`;
const FLEET_REF = 'refs/surety/fleet';

/** A worker goes on heartbeating while git hangs, so nobody would take its stage over. */
const GIVE_UP_ON_SILENCE = ['-c', 'http.lowSpeedLimit=1', '-c', 'http.lowSpeedTime=120'];

async function talkToOrigin(repo: Repository, verb: 'fetch' | 'push', args: string[]): Promise<void> {
  const { status, stderr } = await tryGit(repo.root, [
    ...WITHOUT_HOOKS,
    ...GIVE_UP_ON_SILENCE,
    verb,
    '--quiet',
    ...args,
  ]);
  if (status === 0) return;
  throw new SuretyError(
    'ORIGIN_FAILED',
    `git ${verb} origin failed in ${repo.root}: ${redact(stderr, secretValues())}`,
    {
      next: 'A fleet shares its work through the git remote `origin`. Make sure that this clone can fetch from it and push to it.',
      retryable: true,
    },
  );
}

/** Fetches the fleet's name, and the records and branches of these features or of all. Patterns let a ref be missing. */
export function fetchFeatures(repo: Repository, featureIds = ['']): Promise<void> {
  const options = ['--prune', '--no-tags', '--no-recurse-submodules', '--no-write-fetch-head', '--refmap='];
  const refspecs = featureIds.flatMap((id) => [
    `+${recordRef(id)}*:${recordRef(id)}*`,
    `+refs/heads/${branchOf(id)}*:${trackingRef(id)}*`,
  ]);
  return withLock(join(repo.commonDir, 'surety', 'fetch.lock'), () =>
    talkToOrigin(repo, 'fetch', [...options, 'origin', `+${FLEET_REF}*:${FLEET_REF}*`, ...refspecs]),
  );
}

export interface RefMove {
  ref: string;
  /** Null when the ref must not exist. */
  from: string | null;
  to: string;
}

/** Git's compare-and-swap: all of the refs move, and only if each is where it was last seen. */
export function moveRefs(repo: Repository, moves: RefMove[]): Promise<void> {
  return talkToOrigin(repo, 'push', [
    '--atomic',
    '--no-follow-tags',
    '--recurse-submodules=no',
    ...moves.map(({ ref, from }) => `--force-with-lease=${ref}:${from ?? ''}`),
    'origin',
    ...moves.map(({ ref, to }) => `${to}:${ref}`),
  ]);
}

/** Makes a commit, on no ref, that has the first parent's files and these. It keeps every parent's history alive. */
export function commitFiles(repo: Repository, message: string, parents: (string | null)[], files: [string, string][]) {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const [first, ...others] = parents;
  const input = [
    `commit refs/surety/draft\nmark :1\ncommitter Surety <surety@localhost> now\n${data(message)}`,
    first ? `from ${first}\n` : '',
    ...others.map((parent) => `merge ${parent}\n`),
    ...files.map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`),
    '\nget-mark :1\nreset refs/surety/draft\n',
  ];
  return git(repo.root, ['fast-import', '--quiet', '--date-format=now'], { input: input.join('') });
}

/**
 * The repository's name as last fetched, or a new one. Its URL differs between clones and its first commit is shared
 * by forks, so origin keeps a name of its own.
 */
export async function fleetName(repo: Repository): Promise<string> {
  async function propose() {
    const to = await commitFiles(repo, `Fleet ${randomUUID()}`, [], []);
    try {
      await moveRefs(repo, [{ ref: FLEET_REF, from: null, to }]);
      return to;
    } catch (error) {
      await fetchFeatures(repo, []);
      return (await resolveCommit(repo, FLEET_REF)) ?? Promise.reject(error);
    }
  }
  return ((await resolveCommit(repo, FLEET_REF)) ?? (await propose())).slice(0, 12);
}
