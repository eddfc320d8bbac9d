import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { BRANCH, checkRun, hosted, MERGE_READY, objectsOnce } from '../github/support.ts';
import { createProject } from '../support/project.ts';
import { createScenario, SPEC, until } from '../support/scenario.ts';
import { createFleet, type Server, startServer } from './cluster.ts';
import { startGateway } from './gateway.ts';

let server: Server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server?.close());

test("behind TLS and an API key, a colleague's dashboard shows a feature, answers it and merges it", async () => {
  const apiKey = 'made-up-key';
  const { address, certificate } = await startGateway(server.address, apiKey);
  const fleet = createFleet(
    { address },
    {
      TEMPORAL_API_KEY: apiKey,
      TEMPORAL_TLS_SERVER_CA_CERT_PATH: certificate,
      TEMPORAL_TLS_SERVER_NAME: 'temporal.test',
    },
  );
  onTestFinished(fleet.close);
  await fleet.startWorker();
  const project = fleet.enrol(
    createScenario({
      agent: ({ stage, turn }) => (stage === 'review' && turn === 1 ? { questions: ['Why?'] } : undefined),
    }),
  );
  project.git('push', '--quiet', 'origin', 'main');
  expect((await project.feature('run', SPEC, ...fleet.flags)).stop_reason).toBe('questions');
  project.env.TEMPORAL_API_KEY = 'another-key';
  expect((await project.json('status', ...fleet.flags)).error.message).toContain('Wrong key');

  const colleague = fleet.clone();
  const ui = colleague.start('ui', '--json', ...fleet.flags);
  onTestFinished(() => void ui.child.kill('SIGKILL'));
  await until(() => ui.output.stdout.endsWith('\n'));
  const page = new URL(JSON.parse(ui.output.stdout).data.url);
  async function api(path: string, action?: object) {
    const response = await fetch(new URL(`/api/features${path}`, page), {
      headers: { authorization: `Bearer ${page.searchParams.get('token')}` },
      ...(action && { method: 'POST', body: JSON.stringify(action) }),
    });
    const text = await response.text();
    expect(response.status, text).toBe(200);
    return text;
  }

  expect(await api('')).toContain('"needs_human"');
  expect(await api('/pricing')).toContain('gives its number');
  expect(await api(`/pricing/diffs/${project.lastAudit().entries[0].obligation_id}`)).toContain('return 1');
  await api('/pricing', { action: 'answer', answer: 'Because.' });
  await until(async () => (await api('')).includes('"outcome":"ready"'));
  await api('/pricing', { action: 'merge' });
  expect(colleague.has('src/pricing.js')).toBe(true);
});

test('workers publish one pull request and wait for its CI', async () => {
  const project = await hosted({ config: MERGE_READY, agent: objectsOnce });
  project.hub.ci = () => ({ runs: [checkRun('test', 'success')] });
  const fleet = createFleet(server);
  onTestFinished(fleet.close);
  const url = project.git('config', 'remote.origin.url');
  const { GITHUB_API_URL, GITHUB_TOKEN } = project.env;
  const clones = [createProject(), createProject()];
  for (const clone of clones) {
    clone.git('config', '--global', `url.${project.bare}.insteadOf`, url);
    clone.git('remote', 'add', 'origin', url);
    Object.assign(clone.env, { GITHUB_API_URL, GITHUB_TOKEN });
  }
  await Promise.all(clones.map((clone) => fleet.startWorker(1, clone)));

  const run = await project.feature('run', SPEC, ...fleet.flags);

  expect(run).toMatchObject({ status: 0, outcome: 'ready', stale: false, head_sha: project.hub.tip(BRANCH) });
  expect([project.hub.pulls.length, project.hub.comments.length]).toEqual([1, 1]);
  const pushed = project.pushAsColleague(BRANCH, {
    'src/pricing.js': 'exports.f1 = () => 1;\nexports.f2 = () => 2;\n',
  });
  expect((await project.feature('status', 'pricing')).stale).toBe(true);
  expect(await project.feature('resume', 'pricing')).toMatchObject({ outcome: 'ready', head_sha: pushed });
});
