import { expect, test } from 'vitest';
import { SPEC, specOf } from '../support/scenario.ts';
import { createBranch, SIGN_OFFS, SOURCE, TEST, workOn } from '../support/work.ts';

test('a plan or config that was passed to Surety from inside the repository is no stray change', async () => {
  const project = createBranch();
  project.write({
    ...workOn(1, 2),
    'plans/first.json': JSON.stringify(await project.planWith()),
    'strict.yaml': project.read('surety.yaml'),
  });
  expect((await project.audit('--plan', 'plans/first.json', '--config', 'strict.yaml')).status).toBe(0);

  await project.json('plan', 'submit', SPEC, 'plans/first.json');
  project.write({ 'strict.yaml': null, 'plans/prices.json': '{"feature_id": "pricing"}' });
  expect((await project.audit()).error.findings).toMatchObject([{ code: 'OUTSIDE_PLAN', path: 'plans/prices.json' }]);
});

test('a page beside the spec is a deliverable when the plan says so', async () => {
  const page = 'specs/pricing/quickstart.md';
  const project = createBranch({ files: { [SIGN_OFFS]: 'kinds: { FR-002: artifact }\n' } });
  const files = { create: [SOURCE, TEST, page] };
  await project.submit(await project.planWith({ 'FR-002': { planned_paths: [page] } }, { files }));
  project.commit({ ...workOn(1), [page]: 'Start here.\n', 'specs/pricing/research.md': 'Notes.\n' });
  expect(await project.audit()).toMatchObject({ status: 0, verdicts: ['tested', 'built'] });
});

test('a dotted word in a requirement is not taken for the file that must change', async () => {
  const spec = `${specOf(1)}- **FR-002**: The docs MUST cover Node.js.\n- **FR-003**: CHANGELOG.md MUST list it.\n`;
  const project = createBranch({ files: { [SPEC]: spec, [SIGN_OFFS]: 'kinds: { FR-002..FR-003: artifact }\n' } });
  project.commit({ ...workOn(1), 'docs/runtimes.md': 'Node.js works.\n' });
  const { verdicts, entries } = await project.audit();
  expect(verdicts).toEqual(['tested', 'built', 'open']);
  expect(entries[2].next_step).toContain('`links`');
});

test('a cut obligation is waived by its own name, before or after the cut (surety AUD-15)', async () => {
  const project = createBranch({
    files: { [SPEC]: specOf(3), [SIGN_OFFS]: 'waivers:\n  FR-003: { reason: Dropped }\n' },
  });
  project.commit({ ...workOn(1), [SPEC]: specOf(1) });
  expect((await project.audit()).error.findings).toMatchObject([{ code: 'OBLIGATION_CUT', subject: 'FR-002' }]);
  await project.json('waive', 'pricing', 'FR-002', '--reason', 'Dropped too');
  expect(await project.audit()).toMatchObject({ status: 0, conclusion: 'verified_with_reservations' });
});

test('with no plan and no report, the audit asks for one of them and not for a test', async () => {
  const project = createBranch({ policy: { evidence: 'paths' }, config: { checks: { test: { run: 'true' } } } });
  project.commit(workOn(1, 2));
  expect((await project.audit()).entries[0].next_step).toMatch(/`report`.*--plan/);
});

test('a trace that names a source id is told the id to use', async () => {
  const project = createBranch();
  const { error } = await project.submit(await project.planWith({ 'FR-002': { obligation_id: 'FR-002' } }));
  expect(error.message).toMatch(/must name FR-002 by its id, OBL-/);
});

test('where a spec has no ids, a sign-off names a requirement by its heading', async () => {
  const requirement = (name: string) => `### Requirement: ${name}\nThe system SHALL offer ${name.toLowerCase()}.\n\n`;
  const project = createBranch({
    files: {
      [SPEC]: `## ADDED Requirements\n\n${requirement('Free shipping')}${requirement('Gift wrap')}`,
      [SIGN_OFFS]: 'waivers:\n  Free shipping: { reason: Later }\n',
    },
  });
  await project.json('waive', SPEC, 'gift wrap', '--reason', 'Later');
  expect((await project.audit()).verdicts).toEqual(['waived', 'waived']);
});

test('against HEAD, a requirement holds only while a test that cites it runs and passes (surety AUD-18)', async () => {
  const project = createBranch({ files: workOn(1, 2), policy: { evidence: 'proof' } });
  const audit = () => project.audit('--base', 'HEAD');
  const whole = await audit();
  expect(whole).toMatchObject({ status: 0, conclusion: 'verified', verdicts: ['held', 'held'] });
  expect(whole.findings.flatMap(({ next_step }) => next_step ?? [])).toEqual([]);

  const tests = project.read(TEST);
  for (const lost of [workOn(1)[TEST], tests.replace("test('pricing FR-002", "test.skip('pricing FR-002")]) {
    project.commit({ [TEST]: lost });
    expect(await audit()).toMatchObject({ status: 1, conclusion: 'not_verified', verdicts: ['held', 'open'] });
  }
});

test('status shows a feature that has only been audited, apart from those that have been run', async () => {
  const project = createBranch();
  const head_sha = project.commit(workOn(1));
  await project.audit();
  for (const named of [[], ['pricing']]) {
    expect((await project.json('status', ...named)).data).toMatchObject({
      features: [],
      audited: [{ feature_id: 'pricing', conclusion: 'not_verified', head_sha, rollup: { verified_count: 1 } }],
    });
  }
  expect((await project.surety('status')).stdout).toBe(
    `  ✗ pricing  audited at ${head_sha.slice(0, 7)}  not verified  1 tested, 1 open\n\nNext: surety explain pricing\n`,
  );
});

test("Surety's own checkouts are no part of a change, even where the state folder is in the repository", async () => {
  const project = createBranch({ policy: { evidence: 'proof' } });
  project.env.XDG_STATE_HOME = `${project.root}/.state`;
  project.commit(workOn(1, 2));
  await project.audit();
  expect(project.has('.state/surety')).toBe(true);
  expect(await project.audit()).toMatchObject({ conclusion: 'verified', head_sha: project.git('rev-parse', 'HEAD') });
  expect(project.git('status', '--porcelain')).toBe('');
});
