import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { audit } from '../../src/runtime/operations/audit.ts';
import { explain } from '../../src/runtime/operations/explain.ts';
import { featureContext } from '../../src/runtime/operations/feature-context.ts';
import { link } from '../../src/runtime/operations/link.ts';
import { status } from '../../src/runtime/operations/status.ts';
import { submitPlan, updatePlan } from '../../src/runtime/operations/submit-plan.ts';
import { enterEnvironment } from '../support/project.ts';
import { SPEC as spec } from '../support/scenario.ts';
import { createBranch, SIGN_OFFS, TEST, workOn } from '../support/work.ts';
import { connect } from './client.ts';

const project = createBranch();
project.commit(workOn(1));
const cwd = project.root;
const plan = await project.planWith();
const revision = { ...plan, plan_version: 2 };
const relabelled = await project.planWith({ 'FR-002': { disposition: 'deferred' } }, { plan_version: 2 });

const OPERATIONS: Record<string, (args: any) => Promise<unknown>> = {
  feature_get_context: featureContext,
  plan_submit: submitPlan,
  plan_update: (args) => updatePlan({ ...args, expectedVersion: args.expected_plan_version }),
  audit,
  link,
  explain: (args) => explain({ ...args, feature: args.spec }),
  status: (args) => status({ ...args, feature: args.spec }),
};
const planned = () => submitPlan({ cwd, spec, plan });
const audited = () => audit({ cwd, spec });

const CASES: [tool: string, when: string, args: object, code: string | null, before?: () => Promise<unknown>][] = [
  ['feature_get_context', 'the feature is new', { spec }, null],
  ['feature_get_context', 'there are gaps', { spec }, null, audited],
  ['feature_get_context', 'there is no such spec', { spec: 'specs/none.md' }, 'SPEC_NOT_FOUND'],
  ['plan_submit', 'the plan is whole', { spec, plan }, null],
  ['plan_submit', 'a key is null', { spec, plan: { ...plan, slices: null } }, null],
  ['plan_submit', 'the trace is short', { spec, plan: { ...plan, plan_trace: [] } }, 'PLAN_TRACE_INCOMPLETE'],
  ['plan_submit', 'there is no trace', { spec, plan: { ...plan, plan_trace: undefined } }, 'PLAN_TRACE_MISSING'],
  ['plan_submit', 'an entry is malformed', { spec, plan: { ...plan, plan_trace: [{}] } }, 'PLAN_TRACE_INVALID'],
  ['plan_submit', 'it is no plan', { spec, plan: { summary: 3 } }, 'PLAN_INVALID'],
  ['plan_submit', 'a path escapes', { spec, plan: { ...plan, files: { create: ['../x'] } } }, 'PLAN_PATH_INVALID'],
  ['plan_update', 'the version is the next', { spec, plan: revision, expected_plan_version: 1 }, null, planned],
  ['plan_update', 'the version is stale', { spec, plan }, 'VERSION_CONFLICT', planned],
  ['plan_update', 'another was read', { spec, plan: revision, expected_plan_version: 5 }, 'VERSION_CONFLICT', planned],
  ['plan_update', 'it relabels', { spec, plan: relabelled }, 'PLAN_TRACE_INVALID', planned],
  ['plan_update', 'there is no plan', { spec, plan: revision }, 'PLAN_NOT_FOUND'],
  ['audit', 'half is built', { spec }, 'NOT_VERIFIED'],
  ['audit', 'the scope is that half', { spec, only: ['FR-001'], base: 'main' }, null],
  ['audit', 'the base is unknown', { spec, base: 'nowhere' }, 'BASE_UNKNOWN'],
  ['link', 'both ends exist', { spec, links: { 'FR-002': [TEST] } }, null],
  ['link', 'the test does not exist', { spec, links: { 'FR-002': ['none'] } }, 'TEST_UNKNOWN'],
  ['explain', 'there was an audit', { spec, obligation: 'FR-002' }, null, audited],
  ['explain', 'the obligation is unknown', { spec, obligation: 'FR-007' }, 'OBLIGATION_UNKNOWN', audited],
  ['explain', 'there was no audit', { spec }, 'NO_AUDIT', planned],
  ['status', 'nothing has run', {}, null],
  ['status', 'the feature has not run', { spec }, 'FEATURE_NOT_RUN', planned],
];

let mcp: Awaited<ReturnType<typeof connect>>;
beforeAll(async () => {
  mcp = await connect(project);
  return enterEnvironment(project);
});
afterAll(() => mcp.close());

/** As JSON carries it, less how long each run took and whether it was reused. */
const comparable = (envelope: unknown) =>
  JSON.parse(JSON.stringify(envelope, (key, value) => (key === 'duration_ms' || key === 'reused' ? undefined : value)));

test.each(CASES)('%s answers as its operation does when %s', async (tool, _, args, code, before) => {
  async function afresh<T>(call: () => Promise<T>) {
    for (const path of ['.surety', SIGN_OFFS]) rmSync(join(cwd, path), { recursive: true, force: true });
    await before?.();
    return call();
  }
  const inProcess = await afresh(() =>
    OPERATIONS[tool]({ cwd, ...args }).catch(({ body }) => ({ ok: false, error: body })),
  );
  const result = await afresh(() => mcp.raw(tool, args));
  expect(comparable(result.structuredContent)).toEqual(comparable(inProcess));
  expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
  expect(result.structuredContent.error?.code ?? null).toBe(code);
  expect(result.isError).toBe(code !== null && code !== 'NOT_VERIFIED');
});
