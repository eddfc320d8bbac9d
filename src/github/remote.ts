import { SuretyError } from '../core/errors.ts';
import { redact } from '../core/redact.ts';
import { WITHOUT_HOOKS, withoutGitLocation } from '../git/git.ts';
import { resolveCommit } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';
import { supervise } from '../process/supervise.ts';
import type { GitHub } from './client.ts';

const TRANSFER_TIMEOUT_MS = 600_000;
const CREDENTIAL_HELPER = '!f() { echo username=x-access-token; echo "password=$SURETY_GIT_TOKEN"; }; f';

export const trackingRef = (branch: string): string => `refs/remotes/origin/${branch}`;

/** Where a branch stands on origin, with its commits fetched; null when origin has no such branch. */
export async function fetchBranch(repo: Repository, github: GitHub, branch: string): Promise<string | null> {
  const options = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc'];
  const fetch = () =>
    transfer(repo, github, ['fetch', ...options, 'origin', `+refs/heads/${branch}:${trackingRef(branch)}`]);
  let failure = await fetch();
  // Features that run side by side fetch the same base.
  if (failure?.includes('cannot lock ref')) failure = await fetch();
  if (failure === null) return resolveCommit(repo, trackingRef(branch));
  if (failure.includes("couldn't find remote ref")) return null;
  throw transferFailed(`fetch ${branch} from`, failure);
}

/** Never forces. False when origin's branch has commits that `commit` lacks. */
export async function pushCommit(repo: Repository, github: GitHub, commit: string, branch: string): Promise<boolean> {
  const options = ['--porcelain', '--no-follow-tags', '--recurse-submodules=no'];
  const failure = await transfer(repo, github, ['push', ...options, 'origin', `${commit}:refs/heads/${branch}`]);
  if (failure !== null && !failure.includes('[rejected]')) throw transferFailed(`push ${branch} to`, failure);
  return failure === null;
}

/**
 * Runs git against origin, and returns what it said if it failed. The token travels in the environment, for its own
 * host alone, and the user's credential helpers are set aside for that host so that none of them stores it.
 */
async function transfer(repo: Repository, { address, token, signal }: GitHub, args: string[]): Promise<string | null> {
  const helper = `credential.${new URL(address.api).protocol}//${address.host}.helper=`;
  let output = '';
  const { reason, exitCode } = await supervise({
    argv: ['git', ...WITHOUT_HOOKS, '-c', helper, '-c', helper + CREDENTIAL_HELPER, ...args],
    cwd: repo.root,
    env: { ...withoutGitLocation(process.env), GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C', SURETY_GIT_TOKEN: token },
    timeoutMs: TRANSFER_TIMEOUT_MS,
    signal,
    onOutput(chunk) {
      output = (output + chunk).slice(-4000);
    },
  });
  signal?.throwIfAborted();
  if (reason === 'timed_out') return 'It timed out.';
  return exitCode === 0 ? null : redact(output.trim(), [token]);
}

const transferFailed = (what: string, failure: string): SuretyError =>
  new SuretyError('GIT_FAILED', `git could not ${what} origin: ${failure}`, {
    next: 'Fix what git reports, then try again.',
    retryable: true,
  });
