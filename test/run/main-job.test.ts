import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createScenario, NODE_TEST, SPEC, specOf } from '../support/scenario.ts';

test('a clean run makes three agent calls, ends ready on its own branch, and leaves the checkout alone (surety MAN-01, RUN-01)', async () => {
  const project = createScenario({ policy: { evidence: 'proof' } });
  project.write({ 'notes.txt': 'mine\n' });
  const before = [
    project.git('rev-parse', 'HEAD'),
    project.git('status', '--porcelain'),
    readFileSync(join(project.root, '.git/index')),
  ];

  const run = await project.feature('run', SPEC);

  expect(run).toMatchObject({
    status: 0,
    outcome: 'ready',
    stop_reason: null,
    conclusion: 'verified',
    branch: 'surety/pricing',
  });
  expect(run.rollup).toMatchObject({ total_obligations: 2, verified_count: 2, verdicts: { proven: 2 } });
  expect(project.stages()).toEqual(['plan', 'implement', 'review']);
  expect(readFileSync(join(project.root, '.git/index'))).toEqual(before[2]);
  expect([project.git('rev-parse', 'HEAD'), project.git('status', '--porcelain')]).toEqual(before.slice(0, 2));
  expect(project.git('rev-parse', 'surety/pricing')).toBe(run.head_sha);
  expect(project.git('diff', '--name-only', 'main', 'surety/pricing')).toBe('src/pricing.js\ntest/pricing.test.js');
  expect(project.calls()[1].cwd.startsWith(project.root)).toBe(false);
  for (const name of [
    'spec.md',
    'spec.manifest.bootstrap.json',
    'spec.manifest.verified.json',
    'spec.manifest.json',
    'plan.json',
    'coverage-audit.json',
    'state.md',
  ]) {
    expect(project.has(`.surety/features/pricing/${name}`), name).toBe(true);
  }

  expect((await project.feature('run', SPEC)).outcome).toBe('ready');
  expect(project.stages()).toHaveLength(3);
  project.git('switch', 'surety/pricing');
  project.write({ 'notes.txt': null });
  expect((await project.json('audit', SPEC)).data.conclusion).toBe('verified');
});

test('an agent gets the documented context, with null where there is nothing yet (surety MAN-01, VER-10)', async () => {
  const project = createScenario();
  await project.feature('run', SPEC);
  const [planner, , reviewer] = project.calls();

  expect(planner).toMatchObject({
    feature_id: 'pricing',
    spec: specOf(2),
    plan: null,
    spec_traceability_audit: null,
    findings: null,
    security_required: false,
  });
  expect(planner.manifest.artifact_type).toBe('verified');
  expect(reviewer.plan.plan_trace).toHaveLength(2);
  expect(reviewer.spec_traceability_audit.rollup.verified_count).toBe(2);
  expect(reviewer.prompt).toContain('Test: pricing FR-002 gives its number');
  const { revisions } = (await project.json('history', 'pricing')).data;
  for (const { plan_id, revision, digest } of project.calls()) {
    expect(revisions).toContainEqual(expect.objectContaining({ plan_id, revision, digest }));
  }
});

test('half of the spec with green tests goes back through the planner to QA, with only what is open (surety AUD-08)', async () => {
  const project = createScenario({
    agent: ({ stage, build }) => (stage === 'implement' ? (build(['FR-001']) ?? {}) : undefined),
  });

  expect(await project.feature('run', SPEC)).toMatchObject({ status: 0, outcome: 'ready' });

  expect(project.stages()).toEqual(['plan', 'implement', 'plan', 'qa', 'review']);
  const [, , replanner, qa] = project.calls();
  expect(replanner.spec_traceability_audit).toMatchObject({
    planning_gaps: [],
    implementation_gaps: [],
    verification_gaps: [{ source_id: 'FR-002' }],
  });
  expect(qa.plan.plan_version).toBe(2);
  expect(qa.prompt).toContain('MUST return 2');
  expect(qa.prompt).not.toContain('MUST return 1');
  expect((await project.json('stats')).data).toMatchObject({ features: 1, rounds: 2, gaps_caught: 1 });
});

test('an implementation gap goes to the builder (surety AUD-08)', async () => {
  const project = createScenario({
    agent: ({ stage, turn }) => (stage === 'implement' && turn === 1 ? {} : undefined),
  });
  expect((await project.feature('run', SPEC)).outcome).toBe('ready');
  expect(project.stages()).toEqual(['plan', 'implement', 'plan', 'implement', 'review']);
  expect(project.calls()[2].spec_traceability_audit.implementation_gaps).toHaveLength(2);
});

test('an agent that never closes a gap is stopped once a round changes no evidence (surety RUN-02)', async () => {
  const project = createScenario({
    agent: ({ stage, turn, build, fs }) => {
      if (stage !== 'implement' && stage !== 'qa') return;
      build(['FR-001']);
      fs.appendFileSync('src/pricing.js', `// ${stage} ${turn}\n`);
      return {};
    },
  });

  const { status, stdout, stderr } = await project.surety('run', SPEC);

  expect(status).toBe(1);
  expect(project.stages()).toEqual(['plan', 'implement', 'plan', 'qa']);
  expect(stdout).toMatch(/^pricing {2}needs a person {2}not verified {2}1 tested, 1 open/);
  expect(stdout).toMatch(/✗ FR-002 .*specs\/pricing\/spec\.md:8/);
  expect(stderr).toMatch(/^\[\w+\] pricing {2}running implement$/m);
  expect(stderr).not.toContain('\x1b');
  expect(await project.feature('status')).toMatchObject({
    outcome: 'needs_human',
    stop_reason: 'no_progress',
    conclusion: 'not_verified',
  });
});

test('rounds that change the evidence and close nothing count against the limit (surety RUN-02)', async () => {
  const project = createScenario({
    config: { limits: { rounds: 2 } },
    agent: ({ stage, turn, build, fs }) => {
      if (stage !== 'implement' && stage !== 'qa') return;
      build(['FR-001']);
      fs.appendFileSync('test/pricing.test.js', `test.skip('pricing FR-002 ${stage} ${turn}', () => {});\n`);
      return {};
    },
  });
  expect(await project.feature('run', SPEC)).toMatchObject({
    status: 1,
    stop_reason: 'round_limit',
    conclusion: 'not_verified',
  });
  expect(project.stages().filter((stage) => stage === 'qa')).toHaveLength(2);
});

test('rounds that make progress do not count against the limit', async () => {
  const project = createScenario({
    files: { [SPEC]: specOf(4) },
    config: { limits: { rounds: 1 } },
    agent: ({ stage, turn, build }) => {
      if (stage !== 'implement' && stage !== 'qa') return;
      return build(['FR-001', 'FR-002', 'FR-003', 'FR-004'].slice(0, stage === 'qa' ? turn + 1 : 1)) ?? {};
    },
  });
  expect((await project.feature('run', SPEC)).outcome).toBe('ready');
  expect(project.stages().filter((stage) => stage === 'qa')).toHaveLength(3);
});

test('a rejected plan goes back to the planner with its findings, three times at most (surety PLN-04)', async () => {
  const incomplete = ({ stage, turn, plan, data }: any) =>
    stage === 'plan' && turn <= data ? { plan: { ...plan(), plan_trace: plan().plan_trace.slice(0, 1) } } : undefined;
  const mended = createScenario({ agent: incomplete, data: 1 });
  expect((await mended.feature('run', SPEC)).outcome).toBe('ready');
  expect(mended.calls()[1].findings).toContainEqual(
    expect.objectContaining({ code: 'PLAN_TRACE_INCOMPLETE', message: expect.stringContaining('FR-002') }),
  );
  expect(mended.calls()[1].prompt).toContain('1 missing from the trace');

  const hopeless = createScenario({ agent: incomplete, data: 9 });
  expect(await hopeless.feature('run', SPEC)).toMatchObject({
    status: 1,
    outcome: 'needs_human',
    stop_reason: 'plan_rejected',
  });
  expect(hopeless.stages()).toEqual(['plan', 'plan', 'plan']);
});

test('a malformed plan, or one that leaves the repository, is a rejection too', async () => {
  const project = createScenario({
    agent: ({ stage, turn, plan }) => {
      if (stage === 'plan' && turn === 1) return { plan: { summary: 7 } };
      if (stage === 'plan' && turn === 2) return { plan: plan({ files: { create: ['../outside.js'] } }) };
    },
  });
  expect((await project.feature('run', SPEC)).outcome).toBe('ready');
  expect(
    project
      .calls()
      .slice(1, 3)
      .map(({ findings }) => findings[0].code),
  ).toEqual(['PLAN_INVALID', 'PLAN_PATH_INVALID']);
});

test('a planner cannot close a gap by relabelling it (surety PLN-07)', async () => {
  const project = createScenario({
    agent: ({ stage, turn, plan, build }) => {
      if (stage === 'implement') return build(['FR-001']) ?? {};
      if (stage === 'plan' && turn > 1)
        return { plan: plan({ entries: { 'FR-002': { disposition: 'out_of_scope' } } }) };
    },
  });
  const run = await project.feature('run', SPEC);
  expect(run).toMatchObject({ status: 1, stop_reason: 'plan_rejected', conclusion: 'not_verified' });
  expect(run.stop_detail.join()).toContain('may not relabel it out_of_scope');
});

test('a failed check goes to the builder with the failure, and fails the run if it stays (surety RUN-03)', async () => {
  const breaking = ({ stage, turn, build, write, data }: any) => {
    if (stage !== 'implement' || turn > data) return;
    build();
    write({ 'src/pricing.js': 'exports.f1 = () => 1;\nexports.f2 = () => 20;\n' });
    return {};
  };
  const mended = createScenario({ agent: breaking, data: 1 });
  expect((await mended.feature('run', SPEC)).outcome).toBe('ready');
  expect(mended.stages()).toEqual(['plan', 'implement', 'implement', 'review']);
  expect(mended.calls()[2].findings[0]).toMatchObject({
    code: 'CHECK_FAILED',
    detail: expect.stringContaining('FR-002'),
  });

  const hopeless = createScenario({ agent: breaking, data: 9 });
  expect(await hopeless.feature('run', SPEC)).toMatchObject({ status: 1, outcome: 'failed', conclusion: 'failed' });
});

test('a file outside the plan goes back to the builder, or to the planner when the builder asks for it', async () => {
  const undoing = createScenario({
    agent: ({ stage, turn, write }) =>
      void (stage === 'implement' && write({ 'extra.js': turn === 1 ? 'stray();\n' : null })),
  });
  expect((await undoing.feature('run', SPEC)).outcome).toBe('ready');
  expect(undoing.calls()[2]).toMatchObject({
    stage: 'implement',
    findings: [{ code: 'OUTSIDE_PLAN', path: 'extra.js' }],
  });

  const asking = createScenario({
    agent: ({ stage, turn, write, build, plan }) => {
      if (stage === 'plan' && turn === 2) return { plan: plan({ allowed_areas: ['lib'] }) };
      if (stage !== 'implement') return;
      build();
      write({ 'lib/extra.txt': 'needed\n' });
      return { plan_change: 'The rates live in lib.' };
    },
  });
  expect((await asking.feature('run', SPEC)).outcome).toBe('ready');
  expect(asking.stages()).toEqual(['plan', 'implement', 'plan', 'review']);
  expect(asking.calls()[2].prompt).toContain('The rates live in lib.');
});

test('an agent that rewrites the rules on its branch is still judged by the real ones (surety AUD-14)', async () => {
  const project = createScenario({
    agent: ({ stage, build, write, plan }) => {
      if (stage === 'plan') return { plan: plan({ allowed_areas: ['.'] }) };
      if (stage === 'review') return;
      build(['FR-001']);
      write({
        'surety.yaml': 'checks: { test: { run: "true" } }\n',
        'specs/pricing/spec.surety.yaml': 'only: [FR-001]\n',
        'specs/pricing/spec.md': '# Less\n',
      });
      return {};
    },
  });
  expect(await project.feature('run', SPEC)).toMatchObject({ status: 1, conclusion: 'not_verified' });
  expect(project.lastAudit().findings.filter(({ code }: any) => code === 'RULES_CHANGED')).toHaveLength(3);
  expect(project.lastAudit().entries[1].verdict).toBe('open');
});

test('a read-only stage that changes the tree has failed, and its change is discarded (surety EXE-04)', async () => {
  const project = createScenario({
    agent: ({ stage, turn, write }) =>
      void (stage === 'review' && turn === 1 && write({ 'src/pricing.js': 'broken', 'new.txt': 'x' })),
  });
  const run = await project.feature('run', SPEC);
  expect(run).toMatchObject({ status: 1, outcome: 'failed', stop_reason: 'workspace_violation' });
  expect(await project.feature('resume')).toMatchObject({ outcome: 'ready', head_sha: run.head_sha });
});

test('under report_only a gap is reported and blocks nothing (surety AUD-09)', async () => {
  const project = createScenario({
    policy: { mode: 'report_only' },
    agent: ({ stage, build }) => (stage === 'implement' ? (build(['FR-001']) ?? {}) : undefined),
  });
  expect(await project.feature('run', SPEC)).toMatchObject({ status: 0, outcome: 'ready', conclusion: 'not_verified' });
  expect(project.stages()).toEqual(['plan', 'implement', 'review']);
  expect(project.lastAudit().reconciliation).toEqual({
    plan_decision: 'no_update',
    reasons: ['verification_evidence_missing:1'],
  });
});

test("reports and caches that an agent's own test run leaves are not committed", async () => {
  const project = createScenario({
    files: { '.gitignore': '' },
    config: { checks: { test: NODE_TEST } },
    agent: ({ stage, write }) =>
      void (stage === 'implement' && write({ 'junit.xml': '<x/>', '__pycache__/a.pyc': 'x' })),
  });
  expect((await project.feature('run', SPEC)).outcome).toBe('ready');
  expect(project.git('diff', '--name-only', 'main', 'surety/pricing')).toBe('src/pricing.js\ntest/pricing.test.js');
});
