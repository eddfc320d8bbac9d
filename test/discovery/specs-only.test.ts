import { expect, test } from 'vitest';
import { touchesOnlySpecs } from '../../src/runtime/discovery/specs-only.ts';
import { NODE_TEST, SPEC, specOf } from '../support/scenario.ts';
import { createBranch, SOURCE, TEST, workOn } from '../support/work.ts';

const PASSES = { status: 0, data: { conclusion: 'not_verified', blocked: false } };
const severityOf = ({ data }: any, code: string) => data.findings.find((each: any) => each.code === code)?.severity;

test.each([
  [true, ['specs/a/spec.md', 'specs/a/contracts/api.yaml', 'specs/a/spec.surety.yaml', 'CLAUDE.md']],
  [true, ['.kiro/specs/a/tasks.md']],
  [true, ['openspec/changes/a/proposal.md', 'openspec/changes/a/.openspec.yaml', 'openspec/specs/b/spec.md']],
  [false, []],
  [false, ['specs/a/spec.surety.yaml']],
  [false, ['specs/a/spec.md', 'surety.yaml']],
  [false, ['specs/a/spec.md', 'specs/a/helper.js']],
  [false, ['specs/a/spec.md', 'specs/a/spec.manifest.json']],
  [false, ['specs/a/spec.md', 'README.md']],
  [false, ['test/fixtures/specs/a/spec.md']],
])('touching only specs is %s of %j', (expected, paths) => {
  expect(touchesOnlySpecs(paths.map((path) => ({ path, status: 'modified', touched: true })))).toBe(expected);
});

test('adding, editing or archiving specs passes, named or not, and is not called verified', async () => {
  const project = createBranch();
  for (const [spec, files] of [
    ['specs/cart/spec.md', { 'specs/cart/spec.md': specOf(3, 'cart') }],
    [SPEC, { [SPEC]: specOf(3) }],
    ['specs/archive/pricing', { [SPEC]: null, 'specs/archive/pricing/spec.md': specOf(2) }],
  ] as const) {
    project.git('reset', '--quiet', '--hard', 'main');
    project.commit(files);
    for (const named of [[], [spec]]) {
      const result = await project.json('audit', ...named);
      expect(result, spec).toMatchObject(PASSES);
      expect([severityOf(result, 'SPECS_ONLY'), result.data.runs.length]).toEqual(['note', named.length]);
    }
  }
});

test('a cut blocks whether or not code changes too', async () => {
  const project = createBranch();
  project.commit({ [SPEC]: specOf(1) });
  const alone = await project.json('audit');
  expect([alone.status, severityOf(alone, 'OBLIGATION_CUT')]).toEqual([1, 'blocking']);
  project.commit(workOn(1));
  const withCode = await project.json('audit');
  expect([withCode.status, severityOf(withCode, 'OBLIGATION_CUT')]).toEqual([1, 'blocking']);
});

test('with the spec named, a check that the edit breaks blocks, and one that the base fails too does not', async () => {
  for (const [run, status] of [
    [`! grep FR-003 ${SPEC}`, 1],
    ['echo broken; false', 0],
  ]) {
    const project = createBranch({ config: { checks: { test: NODE_TEST, docs: { run } } }, files: workOn(1) });
    project.commit({ [SPEC]: specOf(3) });
    expect(await project.audit()).toMatchObject({ status, conclusion: 'failed' });
  }
});

test('an empty diff is judged, and so is a new spec whose plan is not carried out', async () => {
  const project = createBranch();
  expect((await project.audit()).status).toBe(1);

  const fresh = createBranch();
  fresh.git('branch', '--force', 'main', fresh.commit({ [SPEC]: null }));
  fresh.commit({ [SPEC]: specOf(2) });
  await fresh.submit(await fresh.planWith());
  expect((await fresh.audit()).status).toBe(1);
});

const requirement = (name: string, value: number) =>
  `### Requirement: ${name}\nThe system SHALL return ${value}.\n\n#### Scenario: Asked for ${value}\n- **WHEN** it is asked\n- **THEN** it gives ${value}\n\n`;

test('an OpenSpec change that is built and archived at once is audited as that change', async () => {
  const [live, archived] = ['add-numbers', 'archive/2026-03-01-add-numbers'].map(
    (name) => `openspec/changes/${name}/specs/numbers/spec.md`,
  );
  const added = requirement('First number', 1) + requirement('Second number', 2);
  const delta = `## ADDED Requirements\n\n${added}`;
  const main = (text: string) => ({ 'openspec/specs/numbers/spec.md': `# Numbers\n\n## Requirements\n\n${text}` });
  const tasks = (spec: string) => spec.replace(/specs\/.*/, 'tasks.md');
  const old = requirement('Untested old rule', 9);
  const project = createBranch({
    policy: { evidence: 'proof' },
    files: { [live]: delta, [tasks(live)]: '- [x] Build\n', ...main(old) },
  });
  const work = (...numbers: number[]) => ({
    [SOURCE]: workOn(...numbers)[SOURCE],
    [TEST]: `${workOn(...numbers)[TEST]}`
      .replace('pricing FR-001', 'First number')
      .replace('pricing FR-002', 'Second number'),
  });

  project.commit({
    [live]: null,
    [archived]: delta,
    [tasks(live)]: null,
    [tasks(archived)]: '- [x] Build\n',
    ...main(old + added),
  });
  expect(await project.json('audit')).toMatchObject(PASSES);
  project.commit(work(1));
  expect(await project.json('audit')).toMatchObject({
    status: 1,
    data: { feature_id: 'add-numbers', entries: [{ verdict: 'proven' }, { verdict: 'open' }] },
  });
  project.commit(work(1, 2));
  expect(await project.json('audit')).toMatchObject({ status: 0, data: { conclusion: 'verified' } });
  const plan = { feature_id: 'add-numbers', plan_version: 1, summary: 'Numbers', files: { create: [SOURCE, TEST] } };
  project.write({ '../plan.json': JSON.stringify(plan) });
  expect((await project.json('audit', '--plan', '../plan.json')).error).toBeUndefined();
  project.commit(main(added));
  expect((await project.json('audit')).error.message).toContain('Untested old rule');
});
