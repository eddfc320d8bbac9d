import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createScenario, NODE_TEST, type Scenario, SPEC, specOf } from '../support/scenario.ts';
import { footprint, manyFeatures, outcomes, readyScenario, sharingAgent } from './support.ts';

const SHARING = { agent: sharingAgent, files: { 'shared.txt': 'start\n' } };

async function expectRefusal(project: Scenario, code: string, ...ids: string[]) {
  const before = footprint(project);
  const { status, error } = await project.json('merge', ...(ids.length > 0 ? ids : ['pricing']));
  expect({ status, code: error?.code }, error?.message).toEqual({ status: 1, code });
  expect(footprint(project)).toEqual(before);
  return error;
}

test.each([
  ['a merge commit', [], ['Merge surety/pricing', 'Move on'], 2],
  ['a squash', ['--squash'], ['Build pricing', 'Move on'], 1],
  ['a rebase', ['--rebase'], ['Build pricing', 'Move on'], 1],
])('%s lands the very commit that was judged, and leaves other edits alone', async (_, flags, subjects, parents) => {
  const project = await readyScenario();
  project.commit({ 'notes.txt': 'one\n' }, 'Move on');
  project.write({ 'notes.txt': 'two\n' });

  expect(await project.feature('merge', 'pricing', ...flags)).toMatchObject({ status: 0, outcome: 'merged' });
  expect(project.lastAudit().head_sha).toBe(project.git('rev-parse', 'main'));
  expect(project.git('log', '-2', '--first-parent', '--format=%s').split('\n')).toEqual(subjects);
  expect(project.git('log', '-1', '--format=%P').split(' ')).toHaveLength(parents);
  expect(project.git('status', '--porcelain')).toBe('M notes.txt');
  expect(project.has('src/pricing.js')).toBe(true);

  const before = footprint(project);
  expect(await project.feature('merge', 'pricing')).toMatchObject({ status: 0, outcome: 'merged' });
  expect(await project.feature('run', SPEC)).toMatchObject({ status: 0, outcome: 'merged' });
  expect(footprint(project)).toEqual(before);
});

test('a base that is not checked out moves without any file changing', async () => {
  const project = await readyScenario({ branch: 'trunk' });
  project.git('switch', '--quiet', '--create', 'elsewhere');
  expect((await project.feature('merge', 'pricing')).outcome).toBe('merged');
  expect(project.git('show', 'trunk:src/pricing.js')).toContain('f2');
  expect(project.has('src/pricing.js')).toBe(false);
});

test('a feature that is not ready is refused', async () => {
  const project = createScenario();
  await project.feature('run', SPEC, '--approve-plan');
  await expectRefusal(project, 'FEATURE_NOT_READY');
});

test('a conflict is refused, and resume has the agent resolve it (surety DEL-06)', async () => {
  const project = await readyScenario(SHARING);
  project.commit({ 'shared.txt': 'start\ntheirs\n' });
  expect((await expectRefusal(project, 'MERGE_CONFLICT')).message).toContain('shared.txt');

  expect(await project.feature('resume')).toMatchObject({ status: 0, outcome: 'ready' });
  expect(project.calls().find(({ stage }) => stage === 'resolve').prompt).toContain('shared.txt');
  expect((await project.feature('merge', 'pricing', '--rebase')).outcome).toBe('merged');
  expect(project.read('shared.txt')).toBe('start\npricing\ntheirs\n');
  expect(project.git('log', '--merges', '--oneline')).toBe('');
});

test('two sides that pass alone and fail together are refused (surety DEL-06)', async () => {
  const project = await readyScenario();
  project.commit({
    'test/absent.test.js': `require('node:test').test('no pricing', () => require('node:assert').ok(!require('node:fs').existsSync('src/pricing.js')));`,
  });
  await expectRefusal(project, 'CHECK_FAILED');
  expect((await project.feature('status', 'pricing')).next_actions).toEqual(['surety resume pricing']);
});

test('a check that runs only at merge is run', async () => {
  const checks = { test: NODE_TEST, release: { run: 'test ! -e src/pricing.js', modes: ['merge'] } };
  const project = await readyScenario({ config: { checks } });
  expect((await expectRefusal(project, 'CHECK_FAILED')).message).toContain('release');
});

test('a spec that has grown is refused in any mode, and resume builds the rest', async () => {
  const project = await readyScenario({ policy: { mode: 'report_only' } });
  project.write({ [SPEC]: specOf(3) });
  expect((await expectRefusal(project, 'SPEC_CHANGED')).message).toContain('FR-003');
  expect((await project.feature('resume', 'pricing')).outcome).toBe('ready');
  expect((await project.feature('merge', 'pricing')).outcome).toBe('merged');
  expect(project.read('src/pricing.js')).toContain('f3');
});

test('a spec that has grown on the base is refused from another branch too', async () => {
  const project = await readyScenario();
  project.git('branch', 'elsewhere');
  project.commit({ [SPEC]: specOf(3) });
  project.git('switch', '--quiet', 'elsewhere');
  expect((await expectRefusal(project, 'NOT_VERIFIED')).message).toContain('FR-003');
});

test('a commit added after ready makes the evidence stale until it is verified and reviewed', async () => {
  const project = await readyScenario();
  project.git('switch', '--quiet', 'surety/pricing');
  project.commit({ 'src/pricing.js': `${project.read('src/pricing.js')}exports.extra = 1;\n` });
  project.git('switch', '--quiet', 'main');

  expect(await project.feature('status', 'pricing')).toMatchObject({ stale: true, conclusion: 'not_verified' });
  await expectRefusal(project, 'EVIDENCE_STALE');
  expect(await project.feature('resume')).toMatchObject({ outcome: 'ready', stale: false });
  expect(project.stages().at(-1)).toBe('rereview');
  expect((await project.feature('merge', 'pricing')).outcome).toBe('merged');
});

test('an edit, an untracked file or an ignored file in the way is refused and kept (surety DEL-06)', async () => {
  const project = await readyScenario(SHARING);
  project.write({ 'shared.txt': 'mine\n', 'src/pricing.js': 'mine\n', 'test/pricing.test.js': 'mine\n' });
  project.write({ '.git/info/exclude': 'test/\n' });
  const { message } = await expectRefusal(project, 'LOCAL_CHANGES');
  expect(message).toContain('shared.txt, src/pricing.js, test/pricing.test.js');
  expect(project.read('test/pricing.test.js')).toBe('mine\n');
});

test('a base that moves while the checks run is refused', async () => {
  const project = await readyScenario();
  const slip = { run: `git -C '${project.root}' commit -q --allow-empty -m Meanwhile`, modes: ['merge'] };
  project.commit(project.configure({ sandbox: 'off', checks: { test: NODE_TEST, slip } }));
  expect((await project.json('merge', 'pricing')).error.code).toBe('BASE_MOVED');
  expect(project.git('log', '-1', '--format=%s')).toBe('Meanwhile');
  expect(project.has('src/pricing.js')).toBe(false);
});

test.each([[[]], [['--squash']], [['--rebase']]])('a stack lands from the bottom up with %j', async (flags) => {
  const project = manyFeatures({ a: [], b: ['a'], c: ['b'] }, SHARING);
  await project.json('run', 'specs');
  project.commit({ 'notes.txt': 'one\n' });
  await expectRefusal(project, 'STACK_NOT_LANDED', 'b');

  const merged = await project.json('merge', 'c', 'b', 'a', ...flags);
  expect(Object.entries(outcomes(merged)), merged.error?.message).toEqual(['a', 'b', 'c'].map((id) => [id, 'merged']));
  expect(project.read('shared.txt')).toBe('start\na\nb\nc\n');
  expect(project.git('log', '--format=%s').match(/^Build/gm)).toHaveLength(3);
});

test('a feature on top of a squashed one catches up with a base that has edited the same lines', async () => {
  const project = manyFeatures({ a: [], b: ['a'] }, SHARING);
  await project.json('run', 'specs');
  await project.json('merge', 'a', '--squash');
  project.commit({ 'shared.txt': 'start\nA\n' });
  await expectRefusal(project, 'MERGE_CONFLICT', 'b');
  expect(await project.feature('resume', 'b')).toMatchObject({ outcome: 'ready' });
  expect((await project.feature('merge', 'b', '--squash')).outcome).toBe('merged');
  expect(project.read('shared.txt')).toMatch(/^b\n/m);
});

test('the first refusal ends a series, and what landed before it stays', async () => {
  const project = manyFeatures({ a: [], b: [], c: [] });
  await project.json('run', 'specs');
  project.commit({ 'src/b.js': 'theirs\n' });
  const merged = await project.json('merge', 'a', 'b', 'c');
  expect(outcomes(merged)).toEqual({ a: 'merged', b: 'ready', c: 'ready' });
  expect(merged).toMatchObject({ status: 1, error: { message: expect.stringContaining('Not tried: c') } });
});

test("Surety's commits carry the user's identity and signature, and run no hook", async () => {
  const project = createScenario();
  const hooks = ['pre-commit', 'commit-msg', 'post-checkout', 'post-merge', 'reference-transaction'];
  const programs = {
    ...Object.fromEntries(hooks.map((hook) => [`.git/hooks/${hook}`, `echo ${hook} >> '${project.root}/hooked'`])),
    '.git/signer': `cat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; printf -- '-----BEGIN PGP SIGNATURE-----\\n\\n-----END PGP SIGNATURE-----\\n'`,
  };
  for (const [path, text] of Object.entries(programs)) {
    project.write({ [path]: `#!/bin/sh\n${text}\n` });
    chmodSync(join(project.root, path), 0o755);
  }
  project.git('config', 'commit.gpgSign', 'true');
  project.git('config', 'gpg.program', join(project.root, '.git/signer'));

  await project.feature('run', SPEC);
  expect((await project.feature('merge', 'pricing')).outcome).toBe('merged');
  for (const commit of ['main', 'main^2']) {
    expect(project.git('cat-file', 'commit', commit)).toMatch(/^committer Test <test@example.com>.*\ngpgsig/m);
  }
  expect(project.has('hooked') && project.read('hooked')).toBe(false);
});
