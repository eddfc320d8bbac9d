import { SuretyError } from '../core/errors.ts';
import { askGit } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';

/** Where a repository is on GitHub. */
export interface Address {
  owner: string;
  repo: string;
  api: string;
  /** The host that the API belongs to, which is the one that a token is for. */
  host: string;
  /** The names under which people know that host. */
  aliases: string[];
}

interface Remote {
  /** The web address of its server. */
  server: URL;
  owner: string;
  repo: string;
}

const SLUG = /(?:^|\/)([\w-][\w.-]*)\/([\w.-]+?)(?:\.git)?\/*$/;

/** GitHub's own service, as against an Enterprise Server. */
export const isCloud = (host: string): boolean => host === 'github.com' || host.endsWith('.ghe.com');

export async function findAddress(repo: Repository): Promise<Address> {
  // As it was written, and as `insteadOf` rewrites it.
  const urls = await Promise.all([
    askGit(repo.root, ['config', '--get', 'remote.origin.url']),
    askGit(repo.root, ['remote', 'get-url', 'origin']),
  ]);
  if (urls[0] !== null)
    return addressOf(
      urls.flatMap((url) => url ?? []),
      process.env,
    );
  throw new SuretyError('REMOTE_MISSING', 'This repository has no remote named origin, so it has no place on GitHub.', {
    next: 'git remote add origin https://github.com/<owner>/<repository>.git',
  });
}

export function addressOf(urls: string[], env: NodeJS.ProcessEnv): Address {
  const remotes = urls.flatMap((url) => parseRemote(url) ?? []);
  const remote = remotes.find(({ server }) => server.hostname.includes('.')) ?? remotes.at(-1);
  const actionsServer = urlIn(env, 'GITHUB_SERVER_URL');
  const server = remote?.server ?? actionsServer ?? new URL('https://github.com');

  // A workflow may check out a repository other than its own.
  const checkedOut = remote && remote.server.host === actionsServer?.host;
  const named = checkedOut ? null : SLUG.exec(env.GITHUB_REPOSITORY ?? '');
  const [owner, repo] = named ? named.slice(1) : [remote?.owner, remote?.repo];
  if (!owner || !repo) {
    throw new SuretyError('REMOTE_UNKNOWN', 'The URL of the remote origin names no repository on GitHub.', {
      next: 'Correct it with `git remote set-url origin <url>`, or set GITHUB_REPOSITORY to <owner>/<repository>.',
    });
  }
  const api =
    urlIn(env, 'GITHUB_API_URL') ??
    new URL(isCloud(server.host) ? `https://api.${server.host}` : `${server.origin}/api/v3`);
  const bare = api.host.replace(/^api\./, '');
  const host = isCloud(bare) ? bare : api.host;
  return { owner, repo, api: api.href.replace(/\/+$/, ''), host, aliases: [host, server.host] };
}

function parseRemote(text: string): Remote | null {
  const written = text.includes('://') ? text : text.replace(/^([^/:]+):\/?/, 'ssh://$1/');
  const url = URL.canParse(written) ? new URL(written) : null;
  const [, owner, repo] = SLUG.exec(url?.pathname ?? '') ?? [];
  if (!url?.host || !owner || !repo) return null;
  const onTheWeb = url.protocol === 'http:' || url.protocol === 'https:';
  const server = new URL(onTheWeb ? url.origin : `https://${url.hostname}`);
  return {
    server: /^((ssh|www)\.)?github\.com$/.test(server.host) ? new URL('https://github.com') : server,
    owner,
    repo,
  };
}

function urlIn(env: NodeJS.ProcessEnv, name: string): URL | undefined {
  const text = env[name];
  if (!text) return undefined;
  if (/^https?:/.test(text) && URL.canParse(text)) return new URL(text);
  throw new SuretyError('USAGE', `${name} is not a URL.`, {
    next: 'Give it one that starts with https://, or unset it.',
  });
}
