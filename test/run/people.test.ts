import { expect, test } from 'vitest';
import { createScenario, SPEC, specOf, until } from '../support/scenario.ts';

test("an agent's questions end the run for a person, and the answer reaches the stage that asked (surety RUN-06)", async () => {
  const project = createScenario({
    agent: ({ stage, turn }) => (stage === 'implement' && turn === 1 ? { questions: ['Which currency?'] } : undefined),
  });
  const run = await project.feature('run', SPEC);
  expect(run).toMatchObject({
    status: 1,
    outcome: 'needs_human',
    stop_reason: 'questions',
    stop_detail: expect.arrayContaining(['Which currency?']),
  });
  expect((await project.feature('resume')).stop_reason).toBe('questions');

  expect((await project.feature('answer', 'pricing', 'Euros')).outcome).toBe('ready');
  expect(project.stages()).toEqual(['plan', 'implement', 'implement', 'review']);
  expect(project.calls()[2].prompt).toContain('Q: Which currency?\nA: Euros');
});

const proposing = ({ stage, plan, build, write }: any) => {
  const entries = {
    'FR-002': { disposition: 'deferred', planned_paths: [], notes: 'Needs the tax service' },
    'FR-003': { kind: 'artifact', planned_paths: ['README.md'], planned_test_paths: [], notes: 'Docs only' },
    'FR-004': { kind: 'manual', planned_paths: [], planned_test_paths: [], notes: 'A survey' },
  };
  if (stage === 'plan') return { plan: plan({ entries, files: { create: ['README.md', ...plan().files.create] } }) };
  if (stage === 'implement') return build(['FR-001']) ?? write({ 'README.md': 'Prices\n' }) ?? {};
};

test("the rest of the work goes on, and a person confirms the planner's kinds and deferrals in one step (surety RUN-04)", async () => {
  const project = createScenario({ agent: proposing, files: { [SPEC]: specOf(4) } });
  const { status, stdout } = await project.surety('run', SPEC);
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/1 tested, 3 unconfirmed, 0 open.*Next: surety confirm pricing/s),
  ]);

  expect((await project.json('confirm', 'pricing')).data.signed).toHaveLength(3);
  const run = await project.feature('resume');
  expect(run).toMatchObject({
    status: 0,
    conclusion: 'verified_with_reservations',
    rollup: { verdicts: { tested: 1, waived: 1, built: 1, manual: 1 } },
  });
  expect(project.stages()).toEqual(['plan', 'implement', 'review']);
});

test('--approve-plan stops after planning, to show kinds and deferrals', async () => {
  const project = createScenario({ agent: proposing, files: { [SPEC]: specOf(4) } });
  const { status, stdout } = await project.surety('run', SPEC, '--approve-plan');
  expect([status, project.stages()]).toEqual([1, ['plan']]);
  expect(stdout).toContain('? FR-002  deferred: Needs the tax service\n  ? FR-003  artifact: Docs only');

  await project.json('confirm', 'pricing');
  expect((await project.feature('resume')).outcome).toBe('ready');
});

test('a plan with everything out of scope is not ready (surety AUD-02)', async () => {
  const project = createScenario({
    agent: ({ stage, plan }) =>
      stage === 'plan'
        ? {
            plan: plan({
              entries: { 'FR-001': { disposition: 'out_of_scope' }, 'FR-002': { disposition: 'out_of_scope' } },
            }),
          }
        : {},
  });
  expect(await project.feature('run', SPEC)).toMatchObject({
    status: 1,
    outcome: 'needs_human',
    conclusion: 'not_verified',
    rollup: { out_of_scope_count: 2, implementation_ratio: null },
  });
});

test('a waiver reaches a run that is under way', async () => {
  const project = createScenario({
    agent: async ({ stage, build, fs }) => {
      if (stage !== 'implement') return;
      while (!fs.existsSync(`${process.env.HOME}/go`)) await new Promise((resolve) => setTimeout(resolve, 20));
      return build(['FR-001']) ?? {};
    },
  });
  const running = project.feature('run', SPEC);
  await until(() => project.stages().includes('implement'));
  await project.json('waive', 'pricing', 'FR-002', '--reason', 'Not needed');
  project.write({ '../home/go': '' });
  expect(await running).toMatchObject({ outcome: 'ready', conclusion: 'verified_with_reservations' });
  expect(project.stages()).toEqual(['plan', 'implement', 'review']);
});

test('with no verified manifest the spec is reviewed, and the run waits for a person to accept it', async () => {
  const project = createScenario({ policy: { auto_promote: false, allow_legacy_specs_without_manifest: false } });
  expect(await project.feature('run', SPEC)).toMatchObject({ status: 1, stop_reason: 'manifest_missing' });
  await project.json('manifest', 'pricing', '--accept');
  expect((await project.feature('resume')).outcome).toBe('ready');
  expect(project.stages()).toEqual(['issue_review', 'plan', 'implement', 'review']);
});
