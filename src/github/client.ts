import { setTimeout as sleep } from 'node:timers/promises';
import { Octokit } from '@octokit/core';
import { RequestError } from '@octokit/request-error';
import { SuretyError } from '../core/errors.ts';
import { duration } from '../core/words.ts';
import type { Repository } from '../git/repository.ts';
import { type Address, findAddress } from './address.ts';
import type { Patience } from './patience.ts';
import { Refusal, rateLimitWait } from './refusal.ts';
import { findToken } from './token.ts';

export const MOST_TRIES = 5;
const REQUEST_TIMEOUT_MS = 30_000;
const MOST_PAGES = 100;

export interface GitHub {
  address: Address;
  token: string;
  signal?: AbortSignal;
  octokit: Octokit;
  /** The two parameters that every route takes. */
  here: { owner: string; repo: string };
}

export async function connect(repo: Repository, patience: Patience): Promise<GitHub> {
  const address = await findAddress(repo);
  return clientFor(address, await findToken(address.host), patience);
}

export const backOff = (tries: number): number => 250 * 3 ** (tries - 1);

/**
 * Octokit's plugins for retries and throttling are not used: their waits cannot be aborted, and they repeat a POST
 * that may have taken effect.
 */
export function clientFor(address: Address, token: string, { pauseMs, signal, onWait }: Patience): GitHub {
  const request = { fetch: fetchInTime(signal) };
  const octokit = new Octokit({ auth: token, baseUrl: address.api, userAgent: 'surety', request });
  octokit.hook.wrap('request', async (send, options) => {
    let paused = 0;
    for (let tries = 1; ; tries++) {
      try {
        return await send(options);
      } catch (error) {
        signal?.throwIfAborted();
        if (!(error instanceof RequestError)) throw error;
        const limit = rateLimitWait(error, tries);
        paused += limit ?? 0;
        const repeatable = limit === null ? error.status >= 500 && options.method !== 'POST' : paused <= pauseMs;
        if (!repeatable || tries === MOST_TRIES) throw new Refusal(error, token);
        if (limit !== null) onWait?.(`waiting ${duration(limit)} for GitHub's rate limit`);
        await sleep(limit ?? backOff(tries), undefined, { signal });
      }
    }
  });
  return { address, token, signal, octokit, here: { owner: address.owner, repo: address.repo } };
}

/** Reads the body too, since Octokit takes one that is cut short for an empty one. */
function fetchInTime(stop?: AbortSignal): typeof fetch {
  return async (url, init) => {
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(new Error('The request timed out.')), REQUEST_TIMEOUT_MS);
    try {
      const response = await fetch(url, { ...init, signal: AbortSignal.any([late.signal, stop ?? []].flat()) });
      if (response.headers.get('content-type')?.includes('json')) await response.clone().arrayBuffer();
      return response;
    } finally {
      clearTimeout(timer);
    }
  };
}

/** Every page of a list. Pages are asked for by number, so that no link in an answer decides where the token goes. */
export async function allPages<Data>(
  read: (page: { per_page: number; page: number }) => Promise<{ data: Data; headers: { link?: string } }>,
): Promise<Data[]> {
  const pages: Data[] = [];
  while (pages.length < MOST_PAGES) {
    const { data, headers } = await read({ per_page: 100, page: pages.length + 1 });
    pages.push(data);
    if (!headers.link?.includes('rel="next"')) return pages;
  }
  throw new SuretyError('GITHUB_REFUSED', `A list on GitHub has more than ${MOST_PAGES} pages, which is the limit.`, {
    next: 'Close the pull request, then `surety clean` the feature and run it afresh.',
  });
}
