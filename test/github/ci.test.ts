import { expect, test } from 'vitest';
import { SPEC, until } from '../support/scenario.ts';
import { TOKEN } from './server.ts';
import { BRANCH, checkRun, hosted, MERGE_READY } from './support.ts';

const GREEN = { runs: [checkRun('test', 'success')] };
const REQUIRED = { contexts: ['test'], checks: [{ context: 'test', app_id: 15 }] };
const REWRITE = { 'src/pricing.js': 'exports.f1 = () => 1;\nexports.f2 = () => 2;\n' };

async function gated(options: Parameters<typeof hosted>[0] = {}) {
  const project = await hosted({ ...options, config: { ...MERGE_READY, ...options.config } });
  project.hub.protection = REQUIRED;
  project.hub.ci = () => GREEN;
  return project;
}

test.each([
  ['strict', ['plan', 'implement']],
  ['parallel', ['plan', 'implement', 'review']],
])('%s timing waits for CI on the reviewed commit after %j', async (ci, before) => {
  const project = await gated({ config: { execution: { objective: 'merge_ready', ci } } });
  const asked: [string, string[]][] = [];
  project.hub.ci = (sha) => (asked.push([sha, project.stages()]) > 6 ? GREEN : { runs: [checkRun('test', null)] });

  const run = await project.feature('run', SPEC);

  expect(run).toMatchObject({ status: 0, outcome: 'ready' });
  expect(asked.length).toBeGreaterThan(6);
  for (const each of asked) expect(each).toEqual([run.head_sha, before]);
});

test('a failure goes to resolve with its log, and the fix is verified, reviewed and passed by CI', async () => {
  const project = await gated({
    agent: ({ stage, fs }) => void (stage === 'resolve' && fs.appendFileSync('src/pricing.js', '// fixed\n')),
  });
  const { hub } = project;
  const isFixed = (sha: string) => project.onOrigin('show', `${sha}:src/pricing.js`).includes('fixed');
  hub.ci = (sha) => (isFixed(sha) ? GREEN : { runs: [checkRun('test', 'failure')] });
  hub.log = `${'noise\n'.repeat(400_000)}2030-01-01T00:00:00.1Z \x1b[31mlint: no tabs ${TOKEN}\n##[error]exit 1\n${'tidying\n'.repeat(2000)}`;

  expect((await project.feature('run', SPEC)).outcome).toBe('ready');

  expect(project.stages()).toEqual(['plan', 'implement', 'review', 'resolve', 'rereview']);
  expect(project.calls()[3].prompt).toContain('\nlint: no tabs [redacted]\n##[error]exit 1');
  expect(hub.logRequests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test('CI that keeps failing fails the run, and a resume asks again', async () => {
  const project = await gated();
  project.hub.ci = () => ({ statuses: [{ id: 1, context: 'test', state: 'error', description: 'Out of disk' }] });
  expect(await project.feature('run', SPEC)).toMatchObject({ status: 1, outcome: 'failed', stop_reason: 'ci_failed' });
  expect(project.calls()[3].prompt).toContain('Out of disk');
  expect(project.hub.comments[0].body).toContain('CI still fails');

  project.hub.ci = () => GREEN;
  expect((await project.feature('resume')).outcome).toBe('ready');
});

test('no checks at all is not a pass, nor is a required one that never comes', async () => {
  const project = await gated({ config: { limits: { ci_timeout: '500ms' } } });
  const { hub } = project;
  hub.protection = null;
  hub.ci = () => ({});
  const silent = await project.feature('run', SPEC);
  expect(silent).toMatchObject({ status: 1, outcome: 'needs_human', stop_reason: 'ci_unverified' });
  expect(silent.error.message).toContain('No check was reported');

  hub.ci = () => GREEN;
  const rule = { type: 'required_status_checks', parameters: { required_status_checks: [{ context: 'e2e' }] } };
  hub.rules = [{ type: 'deletion' }, { type: 'non_fast_forward' }, rule];
  expect((await project.feature('resume')).error.message).toContain('still waiting for e2e');
});

test('a check that is created late still counts when none is required', async () => {
  const project = await gated({ config: { limits: { rounds: 1 } } });
  let asked = 0;
  project.hub.protection = null;
  project.hub.ci = () => ({
    runs: asked++ < 3 ? [] : [...GREEN.runs, ...(asked > 6 ? [checkRun('e2e', 'failure')] : [])],
  });
  expect((await project.feature('run', SPEC)).stop_reason).toBe('ci_failed');
});

test("green CI does not stand in for Surety's own checks", async () => {
  const project = await gated({ config: { checks: { test: { run: 'exit 1' } } }, policy: { evidence: 'paths' } });
  expect(await project.feature('run', SPEC)).toMatchObject({ status: 1, conclusion: 'failed' });
});

test('a moved head is fetched, verified and reviewed again', async () => {
  const project = await gated({ config: { execution: { objective: 'merge_ready', ci: 'parallel' } } });
  let theirs = '';
  project.hub.ci = () => {
    theirs ||= project.pushAsColleague(BRANCH, REWRITE);
    return GREEN;
  };
  expect(await project.feature('run', SPEC)).toMatchObject({ outcome: 'ready', head_sha: theirs });
  expect([project.lastAudit().head_sha, project.stages().at(-1)]).toEqual([theirs, 'rereview']);
});

test('a head that keeps moving stops the run', async () => {
  const project = await gated();
  project.hub.ci = (sha) => {
    if (project.hub.tip(BRANCH) === sha)
      project.pushAsColleague(BRANCH, { 'src/pricing.js': `${REWRITE['src/pricing.js']}// ${sha}\n` });
    return GREEN;
  };
  expect(await project.feature('run', SPEC)).toMatchObject({ outcome: 'needs_human', stop_reason: 'ci_unverified' });
});

test.each(['merge', 'rebase'])('what a %s brings in from the base is no part of the change', async (how) => {
  const project = await gated();
  let theirs = '';
  const base = project.pushAsColleague('main', { 'src/other.js': 'exports.other = 1;\n' });
  project.hub.ci = () => {
    theirs ||= project.pushAsColleague(BRANCH, (git) => git(how, '--quiet', 'origin/main'));
    return GREEN;
  };
  expect(await project.feature('run', SPEC)).toMatchObject({ outcome: 'ready', head_sha: theirs });
  expect([project.lastAudit().base_sha, project.stages()]).toEqual([base, ['plan', 'implement', 'review']]);
});

test('a conflict with the base is synced and resolved', async () => {
  const project = await gated({
    config: { execution: { objective: 'merge_ready', ci: 'parallel' } },
    agent: ({ stage, build }) => void (stage === 'resolve' && build()),
  });
  const base = project.pushAsColleague('main', { 'src/pricing.js': '// Prices go here.\n' });
  const run = await project.feature('run', SPEC);
  expect([run.outcome, project.hub.tip(BRANCH)]).toEqual(['ready', run.head_sha]);
  expect(project.stages()).toEqual(['plan', 'implement', 'review', 'resolve', 'rereview']);
  expect(project.onOrigin('merge-base', 'main', BRANCH)).toBe(base);
});

test('Ctrl-C ends the wait, and a resume takes it up', async () => {
  const project = await gated();
  const { hub } = project;
  hub.ci = () => ({});
  const { child, done } = project.start('run', SPEC, '--json');
  await until(() => hub.calls.some(({ route }) => route.endsWith('/status')));
  child.kill('SIGINT');
  expect(JSON.parse((await done).stdout).data.features[0].outcome).toBe('interrupted');

  hub.ci = () => GREEN;
  expect((await project.feature('resume')).outcome).toBe('ready');
  expect(project.stages()).toEqual(['plan', 'implement', 'review']);
});
