import { expect, test } from 'vitest';
import { SPEC } from '../support/scenario.ts';
import { createBranch, SOURCE, workOn } from '../support/work.ts';

test('a plan that traces every obligation is admitted and stored, deferrals with a reason included (surety PLN-01)', async () => {
  const project = createBranch();
  const plan = await project.planWith({
    'FR-002': { disposition: 'deferred', planned_paths: [], notes: 'Next quarter' },
  });
  expect(await project.submit(plan)).toMatchObject({ status: 0, ok: true, data: { plan_version: 1, findings: [] } });
  expect(JSON.parse(project.read('.surety/features/pricing/plan.json'))).toEqual(plan);
});

test('under enforce, each faulty trace is rejected with its code, findings and next actions (surety PLN-02, PLN-03)', async () => {
  const project = createBranch();
  const whole = await project.planWith();
  const faults: [string, object][] = [
    ['PLAN_TRACE_MISSING', { ...whole, plan_trace: undefined }],
    ['PLAN_TRACE_INCOMPLETE', await project.planWith({ 'FR-002': null })],
    [
      'PLAN_TRACE_INVALID',
      { ...whole, plan_trace: [...whole.plan_trace, { ...whole.plan_trace[0], obligation_id: 'OBL-999' }] },
    ],
    ['PLAN_TRACE_INVALID', { ...whole, plan_trace: [...whole.plan_trace, whole.plan_trace[0]] }],
    ['PLAN_TRACE_INVALID', await project.planWith({ 'FR-001': { planned_paths: [] } })],
    ['PLAN_TRACE_INVALID', await project.planWith({ 'FR-001': { planned_paths: ['src/other.js'] } })],
    ['PLAN_TRACE_INVALID', await project.planWith({ 'FR-001': { disposition: 'out_of_scope', notes: ' ' } })],
    ['PLAN_TRACE_INVALID', await project.planWith({ 'FR-001': { disposition: 'maybe' } })],
  ];
  for (const [code, plan] of faults) {
    const { status, error } = await project.submit(plan);
    expect({ status, ...error }).toMatchObject({ status: 1, code, retryable: true, requires_human: false });
    expect(error.findings).toContainEqual(expect.objectContaining({ code, severity: 'blocking' }));
    expect(error.suggested_next_actions).not.toEqual([]);
  }
  expect(project.has('.surety/features/pricing/plan.json')).toBe(false);
});

test('a rejection tells the planner how many obligations are in scope, deferred, missing and invalid (surety PLN-04)', async () => {
  const project = createBranch();
  const { data } = await project.submit(
    await project.planWith({ 'FR-001': null, 'FR-002': { disposition: 'deferred', notes: '' } }),
  );
  expect(data.summary).toEqual({
    total_obligations: 2,
    in_scope: 0,
    deferred: 1,
    out_of_scope: 0,
    missing_trace_entries: 1,
    invalid_trace_entries: 1,
  });
});

test.each([
  [{ mode: 'report_only' }, ['PLAN_TRACE_INCOMPLETE']],
  [{ mode: 'off' }, []],
  [{ block_on_missing_trace: false }, ['PLAN_TRACE_INCOMPLETE']],
])('with %o an incomplete trace is admitted, and the findings are %j (surety PLN-05)', async (policy, codes) => {
  const project = createBranch({ policy });
  const { status, data } = await project.submit(await project.planWith({ 'FR-002': null }));
  expect([status, data.findings.map(({ code }: any) => code)]).toEqual([0, codes]);
});

test('a revision must be one version on, and of two at once only one gets in (surety PLN-06)', async () => {
  const project = createBranch();
  const plan = await project.planWith();
  await project.submit(plan);
  for (const plan_version of [1, 3]) {
    expect(await project.submit({ ...plan, plan_version })).toMatchObject({
      status: 1,
      error: { code: 'VERSION_CONFLICT' },
      data: { plan_version: 1 },
    });
  }
  project.write({ '../second.json': JSON.stringify({ ...plan, plan_version: 2 }) });
  const rivals = await Promise.all([1, 2, 3].map(() => project.json('plan', 'submit', SPEC, '../second.json')));
  expect(rivals.map(({ status }) => status).sort()).toEqual([0, 1, 1]);
});

test('a revision may relabel an obligation only under allow_relabel, and it still blocks until it is waived (surety PLN-07)', async () => {
  for (const allow_relabel of [false, true]) {
    const project = createBranch({ policy: { allow_relabel } });
    await project.submit(await project.planWith());
    const relabelled = await project.planWith({ 'FR-002': { disposition: 'out_of_scope' } }, { plan_version: 2 });
    expect((await project.submit(relabelled)).ok).toBe(allow_relabel);
    project.commit(workOn(1));
    expect(await project.audit()).toMatchObject({ status: 1, conclusion: 'not_verified' });
  }
});

test("a revision may not drop all of an obligation's verification", async () => {
  const project = createBranch();
  await project.submit(await project.planWith());
  const { error } = await project.submit(
    await project.planWith({ 'FR-002': { planned_test_paths: [] } }, { plan_version: 2 }),
  );
  expect(error.message).toContain('may not drop all of its verification');
});

test('a new spec needs a verified manifest, and a legacy one does so only by policy (surety MAN-16)', async () => {
  const legacy = createBranch({ policy: { auto_promote: false } });
  expect((await legacy.submit(await legacy.planWith({ 'FR-002': null }))).status).toBe(0);

  const strict = createBranch({ policy: { auto_promote: false, allow_legacy_specs_without_manifest: false } });
  const plan = await strict.planWith();
  expect(await strict.submit(plan)).toMatchObject({
    status: 1,
    error: { code: 'SPEC_MANIFEST_MISSING', requires_human: true, retryable: false },
  });
  expect((await strict.json('manifest', SPEC, '--accept')).data).toMatchObject({
    artifact_type: 'verified',
    verification_basis: 'explicit_acceptance',
  });
  expect((await strict.submit(plan)).status).toBe(0);

  for (const [require_manifest_for_new_specs, status] of [
    [true, 1],
    [false, 0],
  ]) {
    const fresh = createBranch({ policy: { auto_promote: false, require_manifest_for_new_specs } });
    fresh.write({ ...workOn(1), 'specs/later.md': fresh.read(SPEC) });
    expect((await fresh.json('audit', 'specs/later.md')).status).toBe(status);
  }
});

test('an invalid sidecar manifest is refused by its code (surety MAN-15)', async () => {
  const project = createBranch({
    files: { 'specs/pricing/spec.manifest.json': '{"obligations":[{"title":"No id"}]}' },
  });
  expect((await project.json('manifest', SPEC)).error).toMatchObject({
    code: 'SPEC_MANIFEST_INVALID',
    message: expect.stringContaining('obligation_id'),
  });
});

test('a plan is read alike however it was saved', async () => {
  const project = createBranch();
  const plan = await project.planWith({
    'FR-001': { planned_paths: ['.\\src\\pricing.js'], planned_verification: null },
  });
  project.write({ '../plan.json': `\ufeff${JSON.stringify(plan, null, 4).replaceAll('\n', '\r\n')}` });
  expect((await project.json('plan', 'submit', SPEC, '../plan.json')).status).toBe(0);
  expect(JSON.parse(project.read('.surety/features/pricing/plan.json')).plan_trace[0].planned_paths).toEqual([SOURCE]);
});
