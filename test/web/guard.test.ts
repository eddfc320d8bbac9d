import { request } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createScenario, SPEC } from '../support/scenario.ts';
import { SIGN_OFFS } from '../support/work.ts';
import { serve } from './serve.ts';

const project = createScenario();
let ui: Awaited<ReturnType<typeof serve>>;
beforeAll(async () => {
  await project.json('audit', SPEC);
  ui = await serve(project);
});
afterAll(() => ui.end());

const WAIVE = JSON.stringify({ action: 'waive', targets: ['FR-001'], reason: 'because' });

/** `fetch` would not send a Host of our choice. */
function statusOf(path: string, headers: Record<string, string> = {}, body?: string) {
  return new Promise((resolve, reject) => {
    const options = { host: '127.0.0.1', port: ui.port, path, headers, method: body ? 'POST' : 'GET', agent: false };
    request(options, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end(body);
  });
}
const signed = (headers = {}) => ({ authorization: `Bearer ${ui.token}`, ...headers });

test("nothing is served or done without this launch's token", async () => {
  const other = await serve(project);
  await other.end();
  for (const path of ['/', '/api/features', '/api/features/pricing', '/api/features/pricing/log']) {
    expect(await statusOf(path), path).toBe(401);
    expect(await statusOf(`${path}?token=${other.token}`), path).toBe(401);
    expect(await statusOf(`${path}?token=%C3%A9`), path).toBe(401);
    expect(await statusOf(path, signed()), path).toBe(200);
  }
  expect(await statusOf('/api/features/pricing', {}, WAIVE)).toBe(401);
  expect(await statusOf(`/api/features/pricing?token=${ui.token}`, {}, WAIVE)).toBe(401);
  expect(project.has(SIGN_OFFS)).toBe(false);
});

test('another Host or Origin is refused, even with the token', async () => {
  for (const host of [`example.test:${ui.port}`, `localhost.example.test:${ui.port}`, 'localhost:1', '127.0.0.1'])
    expect(await statusOf('/api/features', signed({ host })), host).toBe(403);
  for (const origin of ['https://example.test', 'null', 'http://127.0.0.1:1'])
    expect(await statusOf('/api/features/pricing', signed({ origin }), WAIVE), origin).toBe(403);
  expect(project.has(SIGN_OFFS)).toBe(false);
  const host = `localhost:${ui.port}`;
  expect(await statusOf('/api/features', signed({ host, origin: `http://${host}` }))).toBe(200);
});

test('the page may run only its own code, and is not framed, kept or named as a referrer', async () => {
  expect(ui.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/);
  const { headers } = await fetch(ui.url);
  expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'sha256-[^' ]+'; style-src/);
  expect(headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
  expect([headers.get('cache-control'), headers.get('referrer-policy')]).toEqual(['no-store', 'no-referrer']);
});

test('a body that is too long, is not JSON or is no action is refused', async () => {
  const long = JSON.stringify({ action: 'waive', targets: ['FR-001'], reason: 'x'.repeat(70_000) });
  expect(await statusOf('/api/features/pricing', signed(), long)).toBe(413);
  expect(await statusOf('/api/features/pricing', signed({ 'transfer-encoding': 'chunked' }), long)).toBe(413);
  for (const body of ['{', '[]', '{"action":"clean"}', '{"action":"stop","cwd":"/"}'])
    expect(await statusOf('/api/features/pricing', signed(), body), body).toBe(400);
  expect(project.has(SIGN_OFFS)).toBe(false);
});

test('a name that is a path reaches no other file', async () => {
  expect((await ui.call('/..%2F..%2Fsurety.yaml')).error.code).toBe('FEATURE_UNKNOWN');
  expect((await ui.get('/pricing/log?name=../../../../surety.yaml')).text).not.toContain('spec_traceability');
});

test('a port that is taken or is no port is explained', async () => {
  expect(await project.json('ui', '--port', String(ui.port))).toMatchObject({
    status: 2,
    error: { code: 'PORT_UNAVAILABLE' },
  });
  expect((await project.json('ui', '--port', '80000')).error.message).toContain('0 to 65535');
});
