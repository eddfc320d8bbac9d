import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { RESULTS } from '../../src/core/cycle/results.ts';
import { AGENT_STAGES, stageEntry } from '../../src/core/execution/catalog.ts';
import { Plan, TraceEntry } from '../../src/core/plan/plan.ts';
import { PACKAGE_ROOT } from '../support/project.ts';
import { createScenario, SPEC } from '../support/scenario.ts';

const template = (name: string) => readFileSync(join(PACKAGE_ROOT, 'prompts', name), 'utf8');
let calls: any[];
const promptOf = (stage: string, turn = 0) => calls.filter((call) => call.stage === stage)[turn].prompt;

beforeAll(async () => {
  const project = createScenario({
    agent: ({ stage, build, fs, plan }) => {
      if (stage === 'plan') return { plan: plan({ entries: { 'FR-001': { planned_verification: ['full:test'] } } }) };
      if (stage === 'implement') return build(['FR-001']) ?? {};
      if (stage === 'review') return { status: 'CHANGES_REQUESTED' };
      if (stage === 'resolve') fs.appendFileSync('src/pricing.js', '// fixed\n');
    },
  });
  await project.feature('run', SPEC, '--stage', 'issue_review=enabled');
  calls = project.calls();
});

test.each(AGENT_STAGES)(
  'the %s prompt is filled in, and names exactly the statuses that complete the stage',
  (stage) => {
    const { completes, skill } = stageEntry(stage);
    expect(promptOf(stage)).not.toContain('{{');
    expect(template(`${skill}.md`).match(/(?<=`)[A-Z_]{5,}(?=`)/g)).toEqual(completes);
    for (const status of completes) expect(RESULTS[stage].safeParse({ status }).success).toBe(true);
    expect(RESULTS[stage].safeParse({ status: 'DONE' }).success).toBe(false);
  },
);

test.each(readdirSync(join(PACKAGE_ROOT, 'prompts')))('%s is short', (name) => {
  expect(template(name).split(/\s+/).length).toBeLessThan(320);
});

test("the planner's prompt has the manifest's ids, its three sections, and only fields that a plan has (surety PLN-10)", () => {
  const prompt = promptOf('plan');
  for (const { obligation_id } of calls[0].manifest.obligations) expect(prompt).toContain(obligation_id);
  expect(prompt).toMatch(
    /## Initial planning.*never from memory.*## Reconciliation.*Green checks are no reason.*## Boundary.*runtime validates/s,
  );

  const values = [...TraceEntry.shape.disposition.options, ...TraceEntry.shape.kind.unwrap().options];
  const known = ['plan', ...Object.keys(Plan.shape), ...Object.keys(TraceEntry.shape), ...values];
  expect(known).toEqual(expect.arrayContaining(template('plan.md').match(/(?<=`)[a-z_]+(?=`)/g) ?? ['none']));
});

test('a revision is asked for with the classified gaps, the next version, and the trace whole (surety PLN-09)', () => {
  expect(promptOf('plan', 1)).toMatch(/`plan_version` is 2\..*verification_gap: /s);
  expect(calls.at(-1).plan.plan_trace[0]).toEqual({
    obligation_id: calls[0].manifest.obligations[0].obligation_id,
    disposition: 'in_scope',
    planned_paths: ['src/pricing.js'],
    planned_test_paths: ['test/pricing.test.js'],
    planned_verification: ['full:test'],
    notes: 'planned',
  });
});

test.each(['implement', 'qa', 'resolve'])('the %s prompt says how to cite an obligation in a test name', (stage) => {
  expect(promptOf(stage)).toMatch(/"pricing FR-00\d …", or `test_pricing_fr_00\d_…`/);
});
