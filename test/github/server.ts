import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export const TOKEN = 'made-up-token-for-tests';
const LOGIN = 'Builder';
const PAGE_SIZE = 2;
const LONGEST_COMMENT = 65_536;

export interface Reply {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

export interface Call {
  /** Such as `POST /pulls`, without the repository's prefix. */
  route: string;
  url: URL;
  body: any;
  authorization?: string;
}

export const refusal = (status: number, message: string, headers?: Reply['headers']): Reply => ({
  status,
  body: { message },
  headers,
});

async function listen(server: Server): Promise<string> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** GitHub's REST API for `acme/shop` as its docs describe it, over a bare repository, with very short pages. */
export async function startHub(bare: string, env: Record<string, string>) {
  const git = (...args: string[]) => spawnSync('git', args, { cwd: bare, env, encoding: 'utf8' });
  const tip = (branch: string) => git('rev-parse', '--verify', '--quiet', `refs/heads/${branch}`).stdout.trim();
  let clock = 0;
  const now = () => new Date(Date.UTC(2030, 0, 1, 0, 0, clock++)).toISOString();

  const hub = {
    url: '',
    tip,
    calls: [] as Call[],
    logRequests: [] as IncomingMessage[],
    issues: {} as Record<number, any>,
    pulls: [] as any[],
    comments: [] as any[],
    protection: null as any,
    rules: [] as any[],
    log: '',
    /** What CI says of a commit, each time that it is asked. */
    ci: (_sha: string): { runs?: any[]; statuses?: any[]; workflows?: any[] } => ({}),
    /** May answer in GitHub's place, before or after the request takes effect. */
    meddle: (_call: Call, proceed: () => Reply): Reply | Promise<Reply> => proceed(),
    comment(login: string, body: string) {
      hub.comments.push({ id: 500 + hub.comments.length, user: { login }, body, updated_at: now() });
      return hub.comments.at(-1);
    },
    writes: () => hub.calls.map(({ route }) => route).filter((route) => /^(POST|PATCH) /.test(route)),
    close() {
      for (const each of [server, logServer]) each.close().closeAllConnections();
    },
  };

  const repo = { id: 1, full_name: 'acme/shop', default_branch: 'main' };
  const shown = (pull: any) => ({
    ...pull,
    html_url: `${hub.url}/acme/shop/pull/${pull.number}`,
    head: { ref: pull.head, sha: tip(pull.head), repo },
    base: { ref: pull.base, repo },
  });

  function paged(url: URL, items: unknown[], wrap = (page: unknown[]): unknown => page): Reply {
    const page = Number(url.searchParams.get('page') ?? 1);
    const next = new URL(url);
    next.searchParams.set('page', String(page + 1));
    const headers = items.length > page * PAGE_SIZE ? { link: `<${next}>; rel="next"` } : undefined;
    return { status: 200, body: wrap(items.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)), headers };
  }
  const found = (body: unknown): Reply => (body ? { status: 200, body } : refusal(404, 'Not Found'));
  const invalid = (message: string) => ({ status: 422, body: { message: 'Validation Failed', errors: [{ message }] } });

  const routes: Record<string, (call: Call, id: string) => Reply> = {
    'GET /user': () => found({ login: LOGIN }),
    'GET ': () => found(repo),
    'GET /issues/(\\d+)': (_, number) => found(hub.issues[Number(number)]),
    'GET /pulls': ({ url }) => {
      const open = hub.pulls.filter(
        ({ state, head }) => state === 'open' && `acme:${head}` === url.searchParams.get('head'),
      );
      return paged(url, open.map(shown));
    },
    'POST /pulls': ({ body }) => {
      if (!tip(body.head) || !tip(body.base)) return invalid('The head or the base is invalid');
      if (git('merge-base', '--is-ancestor', body.head, body.base).status === 0) return invalid('No commits between');
      if (hub.pulls.some(({ head, state }) => head === body.head && state === 'open'))
        return invalid('A pull request already exists');
      hub.pulls.push({ ...body, number: 70 + hub.pulls.length, state: 'open' });
      return { status: 201, body: shown(hub.pulls.at(-1)) };
    },
    'GET /pulls/(\\d+)': (_, number) => {
      const pull = hub.pulls[Number(number) - 70];
      return found({ ...shown(pull), mergeable: git('merge-tree', '--write-tree', pull.base, pull.head).status === 0 });
    },
    'GET /issues/\\d+/comments': ({ url }) => paged(url, hub.comments),
    'POST /issues/\\d+/comments': ({ body }) =>
      body.body.length > LONGEST_COMMENT
        ? invalid('Body is too long')
        : { status: 201, body: hub.comment(LOGIN, body.body) },
    'PATCH /issues/comments/(\\d+)': ({ body }, id) =>
      found(Object.assign(hub.comments[Number(id) - 500], body, { updated_at: now() })),
    'GET /branches/[^/]+': () =>
      found({ protection: { required_status_checks: hub.protection ?? { contexts: [], checks: [] } } }),
    'GET /rules/branches/.+': ({ url }) => paged(url, hub.rules),
    'GET /actions/runs': ({ url }) =>
      paged(url, hub.ci(url.searchParams.get('head_sha') ?? '').workflows ?? [], (workflow_runs) => ({
        workflow_runs,
      })),
    'GET /commits/(\\w+)/check-runs': ({ url }, sha) =>
      paged(url, hub.ci(sha).runs ?? [], (check_runs) => ({ check_runs })),
    'GET /commits/(\\w+)/status': ({ url }, sha) =>
      paged(url, hub.ci(sha).statuses ?? [], (statuses) => ({ state: 'pending', statuses })),
    'GET /actions/jobs/\\d+/logs': () => ({ status: 302, headers: { location: logUrl } }),
  };

  function answer(call: Call): Reply {
    if (call.authorization !== `token ${TOKEN}`) return refusal(401, 'Bad credentials');
    for (const [pattern, handle] of Object.entries(routes)) {
      const match = new RegExp(`^${pattern}$`).exec(call.route);
      if (match) return handle(call, match[1] ?? '');
    }
    return refusal(404, 'Not Found');
  }

  /** Git over HTTP, for those who have the token. */
  function serveGit({ method = '', headers }: IncomingMessage, url: URL, input: Buffer): Reply {
    if (headers.authorization !== `Basic ${btoa(`x-access-token:${TOKEN}`)}`)
      return { status: 401, headers: { 'www-authenticate': 'Basic realm="GitHub"' } };
    const request = {
      GIT_PROJECT_ROOT: bare,
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: url.pathname.replace('/acme/shop.git', ''),
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: method,
      CONTENT_TYPE: headers['content-type'] ?? '',
      REMOTE_USER: LOGIN,
    };
    const output = execFileSync('git', ['http-backend'], { env: { ...env, ...request }, input });
    const end = output.indexOf('\r\n\r\n');
    const type = /^Content-Type: (.*)/m.exec(output.toString('latin1', 0, end))?.[1] ?? '';
    return { status: 200, headers: { 'content-type': type }, body: output.subarray(end + 4) };
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url ?? '', hub.url);
    const input = await buffer(request);
    const route = `${request.method} ${url.pathname.replace(/^(\/api\/v3)?(\/repos\/acme\/shop)?/, '')}`;
    let reply: Reply;
    if (url.pathname.startsWith('/acme/shop.git/')) reply = serveGit(request, url, input);
    else {
      const call = {
        route,
        url,
        body: JSON.parse(String(input) || 'null'),
        authorization: request.headers.authorization,
      };
      hub.calls.push(call);
      reply = await hub.meddle(call, () => answer(call));
    }
    response.writeHead(reply.status, { 'content-type': 'application/json; charset=utf-8', ...reply.headers });
    response.end(Buffer.isBuffer(reply.body) ? reply.body : JSON.stringify(reply.body));
  });
  const logServer = createServer((request, response) => {
    hub.logRequests.push(request);
    response.writeHead(200, { 'content-type': 'text/plain' }).end(hub.log);
  });
  const logUrl = await listen(logServer);
  hub.url = await listen(server);
  return hub;
}
