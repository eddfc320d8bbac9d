import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RUNTIME_CONTROLS } from '../../src/core/execution/catalog.ts';
import { parseExecutionPlan } from '../../src/core/execution/parse.ts';
import { PACKAGE_ROOT } from '../support/project.ts';
import { createScenario, NODE_TEST, SPEC, specOf } from '../support/scenario.ts';
import { createBranch, workOn } from '../support/work.ts';

test.each(Object.entries(RUNTIME_CONTROLS))(
  'the control %s points at a real function (surety EXE-03)',
  async (_, control) => {
    expect((await import(join(PACKAGE_ROOT, control.module)))[control.export]).toBeTypeOf('function');
  },
);

test('a dry run shows each stage with why it runs and where its policy came from, and changes nothing (surety EXE-11, VER-01)', async () => {
  const project = createScenario({ config: { execution: { stages: { security: 'enabled' } } } });
  const { data } = await project.json('run', SPEC, '--dry-run', '--stage', 'issue_review=required');
  expect(parseExecutionPlan(data)).toMatchObject({ execution_profile: 'standard', objective: 'verified_change' });
  expect(data.verification.checks).toMatchObject([
    { id: 'configured-test', command: NODE_TEST.run, criteria: ['AC-1', 'AC-2'] },
  ]);

  const { stdout } = await project.surety('run', SPEC, '--dry-run');
  expect(stdout).toMatch(/issue_review +omitted +command +the manifest is verified +auto \(default\)/);
  expect(stdout).toMatch(/security +runs +in review .*enabled \(surety\.yaml\)/);
  expect([project.has('.surety'), project.git('branch', '--list', 'surety/*'), project.calls()]).toEqual([
    false,
    '',
    [],
  ]);
});

test('all conflicts are listed at once, before any effect (surety EXE-12)', async () => {
  const project = createScenario();
  const { status, error } = await project.json(
    'run',
    SPEC,
    '--stage',
    'implement=disabled',
    '--stage',
    'merge=required',
    '--objective',
    'merge_ready',
  );
  expect([status, error.code, error.findings.length >= 3]).toEqual([2, 'EXECUTION_CONFLICT', true]);
  expect(project.has('.surety')).toBe(false);
});

test.each([
  [
    ['--profile', 'prototype'],
    ['plan', 'implement'],
  ],
  [
    ['--objective', 'local_change'],
    ['plan', 'implement'],
  ],
  [
    ['--profile', 'full'],
    ['issue_review', 'plan', 'implement', 'review'],
  ],
])('%j runs %j (surety EXE-17)', async (args, stages) => {
  const project = createScenario({
    agent: ({ stage }) => (stage === 'review' ? { security_audit_ran: true } : undefined),
  });
  expect((await project.feature('run', SPEC, ...args)).outcome).toBe('ready');
  expect(project.stages()).toEqual(stages);
});

test('with verification disabled a run is never ready', async () => {
  const run = await createScenario().feature(
    'run',
    SPEC,
    '--profile',
    'custom',
    '--objective',
    'local_change',
    '--stage',
    'verify=disabled',
  );
  expect(run).toMatchObject({ status: 1, stop_reason: 'verification_unverified', conclusion: 'not_verified' });
});

test("--from review verifies and reviews the user's own branch", async () => {
  const project = createBranch();
  const head_sha = project.commit(workOn(1, 2));
  expect(await project.feature('run', SPEC, '--from', 'review')).toMatchObject({
    outcome: 'ready',
    head_sha,
    base_ref: 'main',
    rollup: { verified_count: 2 },
  });
  expect(project.stages()).toEqual(['review']);
});

test('a plan that a person submitted is built with no planner', async () => {
  const project = createBranch();
  await project.submit(await project.planWith());
  expect((await project.feature('run', SPEC)).outcome).toBe('ready');
  expect(project.stages()).toEqual(['implement', 'review']);
});

test('a hotfix needs a test that fails on the base and passes at head', async () => {
  const fixed = createScenario({ files: { 'src/pricing.js': 'exports.f1 = () => 1;\nexports.f2 = () => 3;\n' } });
  expect((await fixed.feature('run', SPEC, '--profile', 'hotfix')).outcome).toBe('ready');

  const neverBroken = createScenario({ files: { 'src/pricing.js': 'exports.f1 = () => 1;\nexports.f2 = () => 2;\n' } });
  expect(await neverBroken.feature('run', SPEC, '--profile', 'hotfix')).toMatchObject({ status: 1, outcome: 'failed' });
  expect(neverBroken.calls()[2].findings[0].message).toContain('fails on the base');
});

const proposing = ({ stage, build, data }: any) => {
  if (stage === 'implement') build();
  return stage === data.stage ? { checks: [{ id: 'extra', command: data.command }] } : undefined;
};

test.each(['implement', 'review'])(
  'an authorised check that %s proposes is run, with no shell (surety VER-07)',
  async (stage) => {
    const config = { allowed_commands: ['node -e'] };
    const passing = createScenario({
      agent: proposing,
      config,
      data: { stage, command: `node -e "process.exit(+(process.argv[1] !== 'a;b'))" "a;b"` },
    });
    expect((await passing.feature('run', SPEC)).outcome).toBe('ready');
    expect(passing.lastAudit().checks.map(({ result }: any) => result)).toEqual(['pass', 'pass']);

    const failing = createScenario({ agent: proposing, config, data: { stage, command: 'node -e "process.exit(3)"' } });
    expect(await failing.feature('run', SPEC)).toMatchObject({ status: 1, conclusion: 'failed' });
  },
);

test('a proposed check that is not authorised never runs and is never dropped, and a person is told (surety VER-07)', async () => {
  const project = createScenario({ agent: proposing, data: { stage: 'implement', command: 'node --version' } });
  const run = await project.feature('run', SPEC);
  expect(run).toMatchObject({ status: 1, outcome: 'needs_human', conclusion: 'not_verified' });
  expect(run.error.findings).toMatchObject([
    { code: 'CHECK_NOT_AUTHORISED', message: expect.stringContaining('node --version') },
  ]);
  expect((await project.feature('resume')).outcome).toBe('needs_human');

  project.write(project.configure({ allowed_commands: ['node --version'] }));
  expect((await project.feature('resume')).outcome).toBe('ready');
  expect(project.stages()).toEqual(['plan', 'implement', 'review']);
});

test('a spec that grows is planned again, and its new criterion gets a new identity (surety VER-02)', async () => {
  const project = createScenario();
  await project.feature('run', SPEC);
  project.write({ [SPEC]: specOf(3) });
  expect(await project.feature('run', SPEC)).toMatchObject({ outcome: 'ready', rollup: { verified_count: 3 } });
  expect(project.stages().slice(3)).toEqual(['plan', 'implement', 'rereview']);
  const { revisions } = (await project.json('history', 'pricing')).data;
  expect(new Set(revisions.map(({ plan_id }: any) => plan_id)).size).toBe(1);
  expect(revisions.map(({ provenance }: any) => provenance)).toEqual(
    expect.arrayContaining(['initial', 'observed', 'partial']),
  );
});

test('a corrected check command lets a failed run reach ready', async () => {
  const project = createScenario({ config: { checks: { test: { ...NODE_TEST, run: 'node --tset' } } } });
  expect((await project.feature('run', SPEC)).status).toBe(1);
  project.write(project.configure({}));
  expect((await project.feature('resume', 'pricing')).outcome).toBe('ready');
});

test('no text of the spec, a prompt, an agent or a check enters the history (surety VER-08)', async () => {
  const project = createScenario({
    files: { [SPEC]: specOf(2).replaceAll('module', 'MARKER module') },
    config: { checks: { test: { ...NODE_TEST, run: `echo MARKER && ${NODE_TEST.run}` } } },
    agent: ({ stage, turn, plan, fs }) => {
      console.log('MARKER');
      if (stage === 'plan' && turn === 1) return { questions: ['MARKER?'] };
      if (stage === 'plan')
        return { plan: plan({ summary: 'MARKER', allowed_areas: ['MARKER'], contracts: ['MARKER'] }) };
      if (stage === 'review')
        return {
          status: 'CHANGES_REQUESTED',
          findings: [{ id: 'MARKER', title: 'MARKER', path: 'MARKER', severity: 'low', blocks_approval: true }],
        };
      if (stage === 'resolve') fs.appendFileSync('src/pricing.js', '// MARKER\n');
    },
  });
  await project.feature('run', SPEC);
  expect((await project.feature('answer', 'pricing', 'MARKER!')).outcome).toBe('ready');

  const folder = join(project.root, '.surety');
  const stored = readdirSync(folder)
    .filter((name) => name.startsWith('history.db'))
    .map((name) => readFileSync(join(folder, name), 'latin1'))
    .join();
  expect(stored).toContain('projection_version');
  expect(stored).not.toMatch(/marker/i);
});
