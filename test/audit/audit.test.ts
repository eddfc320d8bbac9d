import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject } from '../support/project.ts';
import { SPEC, specOf } from '../support/scenario.ts';
import { createBranch, SOURCE, TEST, workOn } from '../support/work.ts';

test('uncommitted work is audited as a snapshot, and files, index and refs stay as they are (surety AUD-13)', async () => {
  const project = createBranch({ policy: { evidence: 'proof' } });
  project.write(workOn(1, 2));
  const seen = () => [
    readFileSync(join(project.root, '.git/index')),
    project.git('for-each-ref'),
    project.git('worktree', 'list'),
    project.has('junit.xml'),
  ];
  const before = seen();

  const audit = await project.audit();

  expect(audit).toMatchObject({
    status: 0,
    ok: true,
    conclusion: 'verified',
    verdicts: ['proven', 'proven'],
    reconciliation: { reasons: ['reconciled_no_gaps'] },
  });
  expect(audit.codes).toEqual(['TRACE_DERIVED']);
  expect(audit.head_sha).not.toBe(project.git('rev-parse', 'HEAD'));
  expect(seen()).toEqual(before);
  expect(project.lastAudit().head_sha).toBe(audit.head_sha);
});

test('with evidence: paths, an obligation climbs the ladder as its evidence arrives (surety AUD-01, AUD-04, AUD-05)', async () => {
  const project = createBranch({
    policy: { evidence: 'paths' },
    config: { checks: { test: { run: 'test ! -e src/BROKEN' } } },
  });
  await project.submit(await project.planWith({}, { allowed_areas: ['src'] }));
  const rung = async () => {
    const { entries, conclusion, status, reconciliation } = await project.audit();
    return [entries[0].status, entries[0].audit_status, conclusion, status, reconciliation.plan_decision];
  };

  expect(await rung()).toEqual(['planned_only', 'scope_only', 'not_verified', 1, 'update_required']);
  project.commit({ [SOURCE]: '\n\n' });
  expect((await rung())[0]).toBe('planned_only');
  project.commit({ [SOURCE]: 'code\n' });
  expect(await rung()).toEqual(['in_progress', 'verification_missing', 'not_verified', 1, 'update_required']);
  project.commit({ [TEST]: 'test\n', 'src/BROKEN': 'x' });
  expect(await rung()).toEqual(['in_progress', 'evidence_missing', 'failed', 1, 'update_required']);
  project.commit({ 'src/BROKEN': null });
  expect(await rung()).toEqual(['verified', 'covered', 'verified_with_reservations', 0, 'no_update']);
});

test('missing verification blocks only under block_on_verification_missing, and is never called verified (surety AUD-10)', async () => {
  const project = createBranch({ policy: { block_on_verification_missing: false } });
  await project.submit(await project.planWith());
  project.commit(workOn(1));
  expect(await project.audit()).toMatchObject({ status: 0, conclusion: 'not_verified', verdicts: ['tested', 'open'] });
});

test("the change is judged by the base's config, unless --config names another (surety AUD-14)", async () => {
  const project = createBranch();
  project.commit({ ...workOn(1), ...project.configure({}, { mode: 'off' }) });
  const audit = await project.audit();
  expect([audit.status, audit.mode, audit.codes]).toEqual([1, 'enforce', expect.arrayContaining(['POLICY_CHANGED'])]);
  expect(await project.audit('--config', 'surety.yaml')).toMatchObject({
    status: 0,
    mode: 'off',
    conclusion: 'not_verified',
  });
});

test('a requirement cut from the spec blocks until waived, a reworded one is reported, and a moved spec is neither (surety AUD-15)', async () => {
  const project = createBranch();
  project.commit({ ...workOn(1), [SPEC]: specOf(1) });
  const cut = await project.audit();
  const finding = cut.findings.find(({ code }: any) => code === 'OBLIGATION_CUT');
  expect([cut.status, finding.message]).toEqual([1, expect.stringContaining('FR-002')]);
  await project.json('waive', 'pricing', finding.id, '--reason', 'Dropped by the product owner');
  expect(await project.audit()).toMatchObject({ status: 0, conclusion: 'verified_with_reservations' });

  project.commit({ ...workOn(1, 2), [SPEC]: specOf(2).replace('MUST return 2', 'MUST always return 2') });
  expect(await project.audit()).toMatchObject({ status: 0, codes: expect.arrayContaining(['OBLIGATION_CHANGED']) });

  project.commit({ [SPEC]: null, 'docs/pricing/spec.md': specOf(2) });
  const moved = await project.json('audit', 'docs/pricing/spec.md');
  expect([moved.status, moved.data.findings.filter(({ code }: any) => code.startsWith('OBLIGATION_'))]).toEqual([
    0,
    [],
  ]);
  project.commit({ 'docs/pricing/spec.md': specOf(1) });
  expect((await project.json('audit', 'docs/pricing/spec.md')).error.findings[0].code).toBe('OBLIGATION_CUT');
});

test("a change outside the plan blocks, but the spec's own files and a planned manifest's lock file do not (surety AUD-15)", async () => {
  const project = createBranch();
  const files = { create: [SOURCE, TEST, 'package.json'] };
  await project.submit(await project.planWith({}, { files, allowed_areas: ['docs'], forbidden_areas: ['docs/legal'] }));
  project.commit({
    ...workOn(1, 2),
    'package.json': '{}',
    'package-lock.json': '{}',
    'docs/a.md': 'a',
    'specs/pricing/tasks.md': '- [x] done',
  });
  expect((await project.audit()).status).toBe(0);

  project.commit({ 'other.js': 'x', 'docs/legal/terms.md': 'x' });
  expect((await project.audit()).error.findings.map(({ code, path }: any) => [code, path])).toEqual([
    ['FORBIDDEN_AREA', 'docs/legal/terms.md'],
    ['OUTSIDE_PLAN', 'other.js'],
  ]);
});

test('a sidecar manifest counts from the base, and not when the change brings it or it says bootstrap (surety MAN-11)', async () => {
  const sidecar = (more = {}) => ({
    'specs/pricing/spec.manifest.json': JSON.stringify({
      ...more,
      obligations: [{ obligation_id: 'OBL-001', title: 'Easy', category: 'behavior', source_ref: '§1' }],
    }),
  });
  const ids = async (project: any) =>
    (await project.audit()).entries.map(({ source_id, obligation_id }: any) => source_id ?? obligation_id);
  expect(await ids(createBranch({ files: sidecar() }))).toEqual(['OBL-001']);
  expect(await ids(createBranch({ files: sidecar({ artifact_type: 'bootstrap' }) }))).toEqual(['FR-001', 'FR-002']);
  const smuggled = createBranch();
  smuggled.commit(sidecar());
  expect(await ids(smuggled)).toEqual(['FR-001', 'FR-002']);
});

test('an older plan with no trace is read, and its trace is derived (surety PLN-08)', async () => {
  const project = createBranch();
  project.commit({
    ...workOn(1),
    'specs/pricing/plan.json': JSON.stringify(await project.planWith({}, { plan_trace: undefined })),
  });
  const audit = await project.audit();
  expect(audit.entries.map(({ status }: any) => status)).toEqual(['verified', 'missing_trace']);
  expect(audit).toMatchObject({ plan: { plan_version: 1 }, reconciliation: { reasons: ['trace_missing:1'] } });
});

test("agentic-orchestrator's files are audited, and its agent's manifest is a proposal until a person accepts it (surety MAN-12)", async () => {
  const folder = '.aop/features/sums';
  const obligations = ['Add', 'Subtract'].map((name, index) => ({
    obligation_id: `OBL-00${index + 1}`,
    name,
    description: `${name} two numbers`,
    kind: 'behavior',
    source_refs: ['spec.md#L5'],
  }));
  const plan_trace = obligations.map(({ obligation_id, name }) => ({
    obligation_id,
    disposition: 'in_scope',
    planned_paths: [`src/${name}.js`],
    notes: 'planned',
  }));
  const project = createBranch({
    policy: { evidence: 'paths', require_manifest_for_new_specs: false },
    files: { '.gitignore': '.aop/\njunit.xml\n' },
    config: { checks: { test: { run: 'true' } } },
  });
  project.commit({
    'src/Add.js': 'add\n',
    [`${folder}/spec.md`]: '# Sums\n\n## Requirements\n\n- It must add.\n- It must subtract.\n',
    [`${folder}/spec.manifest.verified.json`]: JSON.stringify({
      feature_id: 'sums',
      manifest_version: 1,
      artifact_type: 'verified',
      obligations,
    }),
    [`${folder}/plan.json`]: JSON.stringify({
      feature_id: 'sums',
      plan_version: 1,
      summary: 'Sums',
      files: { create: ['src/Add.js', 'src/Subtract.js'], modify: [], delete: [] },
      contracts: { db: 'none' },
      gate_profile: 'default',
      risk: [],
      plan_trace,
    }),
  });

  const proposal = await project.json('audit', `${folder}/spec.md`);
  expect(proposal).toMatchObject({
    status: 0,
    data: {
      conclusion: 'not_verified',
      spec: { manifest: 'bootstrap' },
      entries: [{ status: 'verified' }, { status: 'planned_only' }],
    },
  });
  await project.json('manifest', `${folder}/spec.md`, '--accept');
  expect((await project.json('audit', `${folder}/spec.md`)).status).toBe(1);
});

test('with no config it detects the test runner, writes no config, and only reports', async () => {
  const project = createProject(
    { [SPEC]: specOf(2), 'package.json': '{"scripts":{"test":"node --test"}}' },
    { branch: 'trunk' },
  );
  project.git('switch', '--quiet', '--create', 'feature');
  project.commit(workOn(1));
  const { status, stdout } = await project.surety('audit', SPEC);
  expect([status, stdout.split('  at ')[0]]).toEqual([0, 'pricing  not verified  1 proven, 1 open']);
  expect(project.git('status', '--porcelain')).toBe('');
});

test('explain shows text, line, files, tests, runs and what would close the gap (surety AUD-16)', async () => {
  const project = createBranch({ policy: { evidence: 'proof' } });
  const work = workOn(1, 2);
  project.commit({ ...work, [TEST]: work[TEST]?.replace('assert.strictEqual(code.f2(), 2)', 'void code.f2()') ?? '' });
  expect((await project.surety('audit', SPEC)).stdout).toMatch(/Next: surety explain pricing FR-002\n$/);

  const { status, stdout } = await project.surety('explain', 'pricing', 'fr-002');
  expect(status).toBe(0);
  expect(stdout).toMatch(/✗ FR-002 {2}open {2}specs\/pricing\/spec\.md:8\n {4}The pricing module MUST return 2/);
  expect(stdout).toMatch(/Files +src\/pricing\.js \(changed\)/);
  expect(stdout).toMatch(/To close it +Call the new code, and assert/);
  expect(stdout).toMatch(
    /head +without +hollow +twist\n.*FR-002 gives its number +passed +crashed +passed +passed +test\/pricing\.test\.js/,
  );
});

test('the manifest is rewritten only when the spec changes, and lists what was added and removed (surety MAN-07)', async () => {
  const project = createBranch();
  const first = (await project.json('manifest', SPEC)).data;
  expect((await project.json('manifest', 'specs/pricing')).data).toEqual(first);

  project.write({ [SPEC]: specOf(3).replace(/.*FR-001.*\n/, '') });
  const second = (await project.json('manifest', SPEC)).data;
  expect(second).toMatchObject({
    manifest_version: 2,
    added: [{ source_id: 'FR-003' }],
    removed: [{ source_id: 'FR-001' }],
  });
  expect(second.obligations[0].obligation_id).toBe(first.obligations[1].obligation_id);
});

test('a feature is found by its id, even beside a folder of that name', async () => {
  const project = createBranch({ files: { 'pricing/__init__.py': '' } });
  await project.json('manifest', SPEC);
  expect((await project.json('manifest', 'pricing')).data.spec_path).toBe(SPEC);
});

test("an abandoned run's plan judges its own branch, and not work that was done another way", async () => {
  const project = createBranch({
    agent: ({ stage, build }) => (stage === 'plan' ? undefined : (build(['FR-001']) ?? {})),
  });
  await project.feature('run', SPEC);
  project.commit({ ...workOn(1, 2), 'src/rates.txt': 'not in that plan\n' });
  expect(await project.audit()).toMatchObject({ status: 0, plan: null });
  project.git('switch', '--quiet', 'surety/pricing');
  expect(await project.audit()).toMatchObject({ status: 1, plan: { plan_version: 2 } });
});

test('escape codes in a spec never reach the terminal', async () => {
  const project = createBranch({ files: { [SPEC]: specOf(2).replace('return 2', 'return \x1b[2J\x07 2') } });
  for (const command of ['manifest', 'audit'])
    expect((await project.surety(command, SPEC)).stdout).toMatch(/^[^\p{Cc}]*(\n[^\p{Cc}]*)*$/u);
});
