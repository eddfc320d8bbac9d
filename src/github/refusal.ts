import type { RequestError } from '@octokit/request-error';
import { SuretyError } from '../core/errors.ts';
import { redact } from '../core/redact.ts';
import { abridge } from '../core/words.ts';

const SECONDARY_WAIT_MS = 60_000;

/** A request that GitHub refused, or did not answer. */
export class Refusal extends SuretyError {
  readonly status: number;

  constructor(error: RequestError, token: string) {
    const { method, url } = error.request;
    const { host, pathname } = new URL(url);
    const what = error.response ? `answered ${method} ${pathname} with ${error.status}` : 'did not answer';
    const [code, next] = adviceFor(error);
    const passing = code === 'GITHUB_UNAVAILABLE' || code === 'GITHUB_RATE_LIMITED';
    const words = abridge(redact(error.message, [token]), 300);
    super(code, `GitHub at ${host} ${what}: ${words}`, { next, retryable: passing, blocked: passing });
    this.status = error.status;
  }
}

export const refusedWith = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof Refusal && error.code !== 'GITHUB_RATE_LIMITED' && statuses.includes(error.status);

/** For what a plan, a server's version or a token's scope may leave out. */
export const ifAvailable = <Value>(request: Promise<Value>): Promise<Value | null> =>
  request.catch((error) => (refusedWith(error, 403, 404, 410) ? null : Promise.reject(error)));

/** How long a rate limit asks to be left alone; null when the refusal is no rate limit. */
export function rateLimitWait({ status, message, response }: RequestError, tries = 1): number | null {
  if (!response || (status !== 403 && status !== 429)) return null;
  const { headers } = response;
  const told = Number(headers['retry-after']);
  if (told >= 0) return told * 1000;
  const reset = Number(headers['x-ratelimit-reset']) * 1000;
  if (headers['x-ratelimit-remaining'] === '0' && reset > 0) {
    // By the server's clock, since this machine's may be off.
    return Math.max(reset - (Date.parse(headers.date ?? '') || Date.now()), 0) + 1000;
  }
  return status === 429 || /rate limit|abuse/i.test(message) ? SECONDARY_WAIT_MS * 2 ** (tries - 1) : null;
}

function adviceFor(error: RequestError): [code: string, next: string] {
  if (rateLimitWait(error) !== null) return ['GITHUB_RATE_LIMITED', 'Try again once the rate limit has reset.'];
  if (error.status >= 500) return ['GITHUB_UNAVAILABLE', 'Check the network and the host, then try again.'];
  if (error.status === 401) return ['GITHUB_UNAUTHORIZED', 'Renew the token in GH_TOKEN, or run `gh auth login`.'];
  if (error.status === 403) {
    return [
      'GITHUB_FORBIDDEN',
      'Give the token write access to contents and pull requests, and read access to issues and checks.',
    ];
  }
  if (error.status === 404)
    return ['GITHUB_NOT_FOUND', 'Check the remote origin, and that the token can see its repository.'];
  return ['GITHUB_REFUSED', 'Fix what GitHub reports, then try again.'];
}
