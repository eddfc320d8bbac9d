import { expect, test } from 'vitest';
import { RUN_ROWS } from '../../bench/catch/runs.ts';
import { createScenario, NODE_TEST, SPEC, specOf } from '../support/scenario.ts';
import { deliverInSlices, slicingAgent } from '../support/slices.ts';

test('a spec of forty requirements goes from nothing to verified, in slices, over two branches (surety RUN-05)', async () => {
  const { project, first, second } = await deliverInSlices();

  expect(first).toMatchObject({
    outcome: 'ready',
    conclusion: 'verified_with_reservations',
    rollup: { verdicts: { proven: 20, remaining: 20 } },
  });
  expect(second).toMatchObject({
    outcome: 'ready',
    conclusion: 'verified',
    rollup: { verdicts: { proven: 20, held: 20 } },
  });
  const oneDelivery = ['plan', 'implement', 'implement', 'review'];
  expect(project.stages()).toEqual([...oneDelivery, ...oneDelivery]);
  expect(project.git('log', '--format=%s', 'main..surety/pricing')).toBe(
    'Build pricing, slice 2\nBuild pricing, slice 1',
  );

  const cited = ({ prompt }: any) => prompt.match(/(?<=Cite as: pricing FR-)\d+/g).map(Number);
  const tens = (from: number) => Array.from({ length: 10 }, (_, index) => from + index);
  expect(
    project
      .calls()
      .filter(({ stage }) => stage === 'implement')
      .map(cited),
  ).toEqual([tens(1), tens(11), tens(21), tens(31)]);
});

test("a sibling plan, design or task list goes to the planner as the author's approach", async () => {
  const project = createScenario({
    files: {
      'specs/pricing/design.md': 'Use one lookup table.\n```\n{{feature_id}}\n',
      'specs/pricing/tasks.md': '- [ ] T001 Write it\n',
    },
  });
  await project.feature('run', 'specs/pricing');
  const [planner, builder] = project.calls();
  expect(planner.prompt).toContain('````markdown\nUse one lookup table.\n```\n{{feature_id}}\n````');
  expect(planner.prompt).toContain('T001');
  expect(builder.prompt).not.toContain('T001');
});

test('--approve-plan shows the slices', async () => {
  const project = createScenario({ files: { [SPEC]: specOf(12) }, agent: slicingAgent });
  expect((await project.surety('run', SPEC, '--approve-plan')).stdout).toContain('Slice 2  Part 2: FR-011, FR-012');
});

test('intermediate rounds run only the tests that matter, and the whole suite runs once, on the final commit', async () => {
  const logged = (name: string) =>
    `require('node:fs').appendFileSync(process.env.HOME + '/ran', '${name}\\n');\nconst { test } = require('node:test');\ntest('${name}', () => {});\n`;
  const project = createScenario({
    files: { [SPEC]: specOf(12), 'test/slow.test.js': logged('slow') },
    config: { sandbox: 'off', checks: { test: { ...NODE_TEST, focus: `${NODE_TEST.run} {files}` } } },
    policy: { evidence: 'proof' },
    agent: slicingAgent,
  });
  expect(await project.feature('run', SPEC)).toMatchObject({ outcome: 'ready', conclusion: 'verified' });
  expect(project.read('../home/ran')).toBe('slow\n');
});

test('scenarios that no test cites are sent to the agent', async () => {
  const requirement = (name: string) =>
    `### Requirement: ${name}\nThe system SHALL ${name}.\n\n#### Scenario: ${name} on Sunday\n- **WHEN** it is Sunday\n- **THEN** it works\n\n`;
  const path = 'openspec/changes/pricing/specs/cart/spec.md';
  const project = createScenario({
    files: { [path]: `## ADDED Requirements\n\n${requirement('Ship parcels')}${requirement('Refund orders')}` },
    agent: ({ stage, context, write }) => {
      if (stage !== 'implement' && stage !== 'qa') return;
      const cited = context.manifest.obligations.slice(0, stage === 'qa' ? 2 : 1);
      const tests = cited.map(
        ({ obligation_id }: any) => `require('node:test').test('${obligation_id} works', () => {});\n`,
      );
      return write({ 'src/pricing.js': 'exports.a = 1;\n', 'test/pricing.test.js': tests.join('') }) ?? {};
    },
  });
  expect((await project.feature('run', 'openspec/changes/pricing')).outcome).toBe('ready');
  expect(project.calls()[1].prompt).toContain('Scenario "Ship parcels on Sunday"');
  expect(project.calls()[3].prompt).toMatch(
    /## Scenarios that no test cites yet\n\n```text\nOBL-\d+ Ship parcels on Sunday\n/,
  );
});

test('a failure that the base has too is not sent to the agent, and a person can waive it (surety RUN-03)', async () => {
  const project = createScenario({
    files: {
      'test/old.test.js': "require('node:test').test('was broken', () => require('node:assert').equal(1, 2));\n",
    },
  });
  const run = await project.feature('run', SPEC);
  expect(run).toMatchObject({
    status: 1,
    outcome: 'needs_human',
    conclusion: 'failed',
    error: { findings: [{ code: 'INHERITED_FAILURE' }] },
  });

  await project.json('waive', 'pricing', run.error.findings[0].id, '--reason', 'Tracked elsewhere');
  expect(await project.feature('resume')).toMatchObject({ status: 0, conclusion: 'verified_with_reservations' });
  expect(project.stages()).toEqual(['plan', 'implement', 'review']);
});

test('a run that stops before its last slice is not verified, in its summary or in its audit (surety AUD-12)', async () => {
  const project = createScenario({
    agent: ({ stage, turn, context, plan, build }) => {
      const slices = context.manifest.obligations.map(({ obligation_id }: any) => ({
        obligation_ids: [obligation_id],
      }));
      if (stage === 'plan') return { plan: plan({ slices }) };
      if (turn > 1) process.exit(1);
      build(['FR-001']);
      return {};
    },
  });
  expect(await project.feature('run', SPEC)).toMatchObject({ outcome: 'failed', conclusion: 'not_verified' });
  expect(project.lastAudit()).toMatchObject({
    conclusion: 'not_verified',
    reconciliation: { reasons: ['later_slices:1'] },
  });
});

test('runs that need the one database take turns at it, each under its own id', async () => {
  expect(await RUN_ROWS['three features at once, whose tests need the one database']()).toBe(true);
});
