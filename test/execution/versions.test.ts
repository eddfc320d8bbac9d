import { expect, test } from 'vitest';
import { parseExecutionPlan } from '../../src/core/execution/parse.ts';
import { serializeExecutionPlan } from '../../src/core/execution/serialize.ts';
import { settleRemaining } from '../../src/core/execution/signals.ts';
import { build, document, refusal, stage } from './support.ts';

const unverified = { ...build(), verification: null };

test('a version 1 plan is upgraded with defaults, and written back unchanged (surety EXE-08)', () => {
  const first = document({
    contract_version: 1,
    base_ref: 'main',
    head_sha: null,
    review: { round: 1 },
    metadata: { nested: [{ kept: true }] },
    stages: [stage('implement', { executor: 'orca', depends_on: [], conclusion: null })],
  });
  const plan = parseExecutionPlan(first);
  expect(plan).toMatchObject({
    contract_version: 3,
    verification: null,
    stages: [{ policy: null, resolution: 'resolved' }],
  });
  expect(serializeExecutionPlan(plan, 1)).toStrictEqual(first);
});

test('version 1 carries policies, controls and settled obligations in its envelope (surety EXE-09)', () => {
  const plan = settleRemaining(unverified);
  const first: any = serializeExecutionPlan(plan, 1);
  expect(Object.keys(first.effective_policy.contract_v2)).toEqual(['stages', 'controls', 'obligations']);
  expect(first).not.toHaveProperty('controls');
  expect(parseExecutionPlan(first)).toEqual(plan);
});

test('version 2 has no verification key, and contract_v2 is ordinary data in it', () => {
  const plan = { ...unverified, effective_policy: { contract_v2: 'mine' } };
  const second = serializeExecutionPlan(plan, 2);
  expect(second).not.toHaveProperty('verification');
  expect(parseExecutionPlan(second)).toEqual(plan);
  expect(refusal(() => serializeExecutionPlan(settleRemaining(plan), 1)).message).toMatch(/contract_v2 is taken/);
});

test.each([0, 4, true, false, '2', null, 1.5])('P3 refuses to write version %j (surety EXE-07)', (version: any) => {
  expect(refusal(() => serializeExecutionPlan(unverified, version)).message).toMatch(/unsupported contract version/);
});

test('P7 refuses version 1 while anything is pending, and names each (surety EXE-09)', () => {
  const named = refusal(() => serializeExecutionPlan(unverified, 1)).body.findings.map((f) => f.message.split('"')[1]);
  expect(named).toEqual(['security', 'resolve', 'rereview', 'security_policy', 'rereview_after_changes']);
});

test.each([1, 2])('P8 refuses version %i for a plan with verification (surety EXE-10)', (version) => {
  expect(refusal(() => serializeExecutionPlan(settleRemaining(build()), version)).message).toMatch(/verification/);
});

test('writing validates, drops unknown keys and shares nothing with the plan', () => {
  const plan = parseExecutionPlan(document({ extra: 1, metadata: { list: [] } }));
  const written: any = serializeExecutionPlan(plan);
  written.metadata.list.push(1);
  expect(written).not.toHaveProperty('extra');
  expect(plan.metadata).toEqual({ list: [] });
  expect(refusal(() => serializeExecutionPlan({ ...plan, revision: 0 })).message).toMatch(/revision/);
});

test.each([
  ['"revision":1', '"revision":1.0'],
  ['"revision":1', '"revision":1e0'],
  ['"contract_version":3', '"contract_version":3.0'],
])('in JSON text, %s may not be written %s', (integer, float) => {
  const error = refusal(() => parseExecutionPlan(JSON.stringify(document()).replace(integer, float)));
  expect(error.message).toContain(integer.split('"')[1]);
  expect(error.body.suggested_next_actions[0]).toMatch(/not 1\.0/);
});

test('JSON text may have a byte order mark, and fractions in strings and free-form objects', () => {
  const source = document({ work_item: 'v"1.0', metadata: { cost: 1.25 } });
  expect(parseExecutionPlan(`\uFEFF${JSON.stringify(source, null, 2)}\r\n`)).toEqual(parseExecutionPlan(source));
});
