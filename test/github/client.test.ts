import { tmpdir } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { ciVerdict } from '../../src/core/cycle/ci-verdict.ts';
import { addressOf } from '../../src/github/address.ts';
import { reportOn, requiredChecks } from '../../src/github/checks.ts';
import { clientFor } from '../../src/github/client.ts';
import type { Patience } from '../../src/github/patience.ts';
import { listComments, ownLogin } from '../../src/github/pulls.ts';
import { type Reply, refusal, startHub, TOKEN } from './server.ts';
import { checkRun } from './support.ts';

/** A client whose first requests get these replies. */
async function connected(replies: Reply[] = [], patience: Partial<Patience> = {}) {
  const hub = await startHub(tmpdir(), {});
  onTestFinished(hub.close);
  hub.meddle = (_, proceed) => replies.shift() ?? proceed();
  const address = addressOf([`${hub.url}/acme/shop`], {});
  return { hub, github: clientFor(address, TOKEN, { pauseMs: 10_000, ...patience }) };
}

const spentUntil = (seconds: number) =>
  refusal(403, 'API rate limit exceeded', {
    date: new Date(1_000_000).toUTCString(),
    'x-ratelimit-remaining': '0',
    'x-ratelimit-reset': String(1000 + seconds),
  });

test('both kinds of rate limit are waited out, and a 5xx is tried again', async () => {
  const waits: string[] = [];
  const secondary = refusal(403, 'You have exceeded a secondary rate limit', { 'retry-after': '0' });
  const { github } = await connected([refusal(503, 'Unavailable'), secondary, spentUntil(0)], {
    onWait: (words) => waits.push(words),
  });
  expect(await ownLogin(github)).toBe('builder');
  expect(waits).toEqual(["waiting 0ms for GitHub's rate limit", "waiting 1s for GitHub's rate limit"]);
});

test.each([
  [[spentUntil(3600)]],
  [[refusal(403, 'You have exceeded a secondary rate limit')]],
  [Array(5).fill(refusal(429, 'Slow down', { 'retry-after': '0' }))],
])(
  'a rate limit that is too long or never lifts is an error, and is not taken for a missing permission',
  async (replies) => {
    const { hub, github } = await connected([...replies]);
    await expect(requiredChecks(github, 'main')).rejects.toMatchObject({ code: 'GITHUB_RATE_LIMITED' });
    expect(hub.calls).toHaveLength(replies.length);
  },
);

test('a wait can be aborted', async () => {
  const stop = new AbortController();
  const { github } = await connected([spentUntil(3600)], {
    pauseMs: 1e7,
    signal: stop.signal,
    onWait: () => stop.abort(),
  });
  await expect(ownLogin(github)).rejects.toMatchObject({ name: 'AbortError' });
});

test('an error never quotes the token', async () => {
  const { github } = await connected([refusal(400, `Malformed: ${TOKEN}`)]);
  await expect(ownLogin(github)).rejects.toThrow('answered GET /api/v3/user with 400: Malformed: [redacted]');
});

test("an app's token is named by GraphQL", async () => {
  const viewer = { status: 200, body: { data: { viewer: { login: 'Deployer[bot]' } } } };
  const { github } = await connected([refusal(403, 'Resource not accessible by integration'), viewer]);
  expect(await ownLogin(github)).toBe('deployer[bot]');
});

test('paging follows no link to another host, and ends', async () => {
  const [{ hub, github }, elsewhere] = [await connected(), await connected()];
  hub.meddle = () => ({ status: 200, body: [], headers: { link: `<${elsewhere.hub.url}/next>; rel="next"` } });
  await expect(listComments(github, 70)).rejects.toThrow('more than 100 pages');
  expect(elsewhere.hub.calls).toEqual([]);
});

const passed = checkRun('test', 'success');
const suite = (id: number, workflow_id: number, status = 'completed') => ({ check_suite_id: id, workflow_id, status });
const twins = [checkRun('test', 'failure', { check_suite: { id: 1 } }), { ...passed, id: 2, check_suite: { id: 2 } }];
const onlyTest = { checks: [{ context: 'test', app_id: 15 }] };

test.each<[string, any, any, string]>([
  ['nothing', {}, null, 'silent'],
  ['a pass after a failure', { runs: [{ ...passed, id: 2 }, checkRun('test', 'failure')] }, null, 'passed'],
  ['a rerun under way', { runs: [passed, checkRun('test', null, { id: 2 })] }, null, 'pending'],
  [
    'a failure on a later page',
    { runs: [passed, checkRun('a', 'success'), checkRun('b', 'timed_out')] },
    null,
    'failed',
  ],
  ['a failed status', { runs: [passed], statuses: [{ id: 1, context: 'scan', state: 'failure' }] }, null, 'failed'],
  ['a later run of one workflow', { runs: twins, workflows: [suite(1, 7), suite(2, 7)] }, null, 'passed'],
  ['one name in two workflows', { runs: twins, workflows: [suite(1, 7), suite(2, 8)] }, null, 'failed'],
  ['a workflow with jobs to come', { runs: [passed], workflows: [suite(1, 7, 'queued')] }, null, 'pending'],
  ['a skipped job beside a pass', { runs: [passed, checkRun('deploy', 'skipped')] }, null, 'passed'],
  ['only skipped jobs', { runs: [checkRun('test', 'skipped')] }, null, 'inconclusive'],
  ['a cancelled job', { runs: [passed, checkRun('e2e', 'cancelled')] }, null, 'inconclusive'],
  ['a failure that is not required', { runs: [passed, checkRun('docs', 'failure')] }, onlyTest, 'passed'],
  ['a required check that is skipped', { runs: [checkRun('test', 'skipped')] }, onlyTest, 'inconclusive'],
  ['a required name from another app', { runs: [{ ...passed, app: { id: 99 } }] }, onlyTest, 'pending'],
  ['a run on another commit', { runs: [{ ...passed, head_sha: 'def' }] }, onlyTest, 'pending'],
])('CI with %s', async (_, ci, protection, verdict) => {
  const { hub, github } = await connected();
  Object.assign(hub, { protection, ci: () => ci });
  expect(ciVerdict(await reportOn(github, 'abc'), await requiredChecks(github, 'release/1')).kind).toBe(verdict);
});
