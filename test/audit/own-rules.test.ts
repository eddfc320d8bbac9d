import { expect, test } from 'vitest';
import { SPEC, specOf } from '../support/scenario.ts';
import { createBranch, SIGN_OFFS, workOn } from '../support/work.ts';

test('a change cannot make an obligation advisory by casting doubt on it (surety AUD-14)', async () => {
  const project = createBranch();
  project.commit({ ...workOn(1), [SPEC]: specOf(2).replace('`f2`.', '`f2` [NEEDS CLARIFICATION: really?].') });
  expect(await project.audit()).toMatchObject({ status: 1, entries: [{}, { advisory: false, blocks: true }] });
});

test('an accepted obligation stays enforced when it is reworded, and a new one is named as advisory (surety AUD-14)', async () => {
  const project = createBranch({ policy: { auto_promote: false } });
  await project.json('manifest', SPEC, '--accept');
  project.commit();
  project.git('branch', '--force', 'main');
  project.commit({ ...workOn(1), [SPEC]: specOf(3).replace('MUST return 2', 'MUST always return 2') });
  expect(await project.audit()).toMatchObject({ status: 1, entries: [{}, { blocks: true }, { blocks: false }] });

  project.commit(workOn(1, 2));
  const { status, stdout } = await project.surety('audit', SPEC);
  expect(status).toBe(0);
  expect(stdout).toContain('Nothing blocks, because what is open is advisory.');
  expect((await project.json('manifest', SPEC)).data.findings).toMatchObject([
    { code: 'SPEC_OBLIGATIONS_ADVISORY', message: expect.stringContaining('FR-003') },
  ]);
});

test("sign-offs move with their own spec, and a change cannot take another spec's (surety AUD-14)", async () => {
  const waivers = 'waivers:\n  FR-002: { reason: Measured after launch }\n';
  const project = createBranch({
    files: { 'specs/other/spec.md': specOf(2, 'other'), 'specs/other/spec.surety.yaml': waivers },
  });
  project.commit({ ...workOn(1), 'specs/other/spec.surety.yaml': null, [SIGN_OFFS]: waivers });
  expect(await project.audit()).toMatchObject({ status: 1, verdicts: ['tested', 'open'] });

  project.git('reset', '--hard', 'main');
  project.git('mv', 'specs/other', 'specs/moved');
  expect((await project.json('audit', 'specs/moved')).data.entries[1].verdict).toBe('waived');
});

test('adding the config again does not make a new spec a legacy one (surety MAN-16)', async () => {
  const project = createBranch({ files: { [SPEC]: null }, policy: { auto_promote: false } });
  project.commit({ [SPEC]: specOf(2), 'surety.yaml': null });
  project.commit({ ...workOn(1), ...project.configure() });
  expect(await project.audit()).toMatchObject({ status: 1, error: { code: 'SPEC_MANIFEST_MISSING' } });
});

test("a change that commits files in Surety's own folder is blocked", async () => {
  const project = createBranch();
  project.write({ ...workOn(1, 2), '.surety/features/other/origin.json': '{}' });
  project.git('add', '--force', '.surety');
  project.commit();
  expect((await project.audit()).error.findings).toMatchObject([{ code: 'STATE_COMMITTED' }]);
});

test.each(['change', 'artifact'])('a revision cannot shed its tests by proposing the kind "%s"', async (kind) => {
  const project = createBranch({ policy: { evidence: 'paths' } });
  await project.submit(await project.planWith());
  const revision = await project.planWith({ 'FR-002': { planned_test_paths: [], kind } }, { plan_version: 2 });
  expect(await project.submit(revision)).toMatchObject({ status: 1, error: { code: 'PLAN_TRACE_INVALID' } });
});

test('a check that runs only at merge is no evidence before then (surety AUD-04)', async () => {
  const project = createBranch({
    policy: { evidence: 'paths' },
    config: { checks: { test: { run: 'test -d src' }, e2e: { run: 'exit 1', modes: ['merge'] } } },
  });
  await project.submit(
    await project.planWith({
      'FR-001': { planned_verification: ['test -d src', 'merge'] },
      'FR-002': { planned_verification: ['merge:e2e'] },
    }),
  );
  project.commit(workOn(1, 2));
  expect(await project.audit()).toMatchObject({
    entries: [{ audit_status: 'covered' }, { audit_status: 'evidence_missing' }],
    codes: expect.arrayContaining(['MERGE_CHECK']),
  });
});
