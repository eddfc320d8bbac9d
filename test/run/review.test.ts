import { expect, test } from 'vitest';
import { createScenario, SPEC } from '../support/scenario.ts';

/** `data.objects` is how many reviews object, and `data.fixes` whether the resolver commits anything. */
const reviewing = ({ stage, turn, fs, data }: any) => {
  const round = stage === 'review' ? 1 : turn + 1;
  const title = data.fresh ? `Problem ${round}` : 'Rounding is wrong';
  if (stage.endsWith('review') && round <= data.objects) {
    return {
      status: 'CHANGES_REQUESTED',
      findings: [{ title, severity: 'high', blocks_approval: true, path: 'src/pricing.js', line: 2 }],
    };
  }
  if (stage === 'resolve' && data.fixes) fs.appendFileSync('src/pricing.js', `// fix ${turn}\n`);
};

test('a finding gets a REV id, is resolved, and the fix is verified and reviewed again (surety EXE-15)', async () => {
  const project = createScenario({ agent: reviewing, data: { objects: 1, fixes: true } });
  const run = await project.feature('run', SPEC);
  expect(run).toMatchObject({ status: 0, outcome: 'ready' });
  expect(project.stages()).toEqual(['plan', 'implement', 'review', 'resolve', 'rereview']);
  expect(project.calls()[3].findings).toEqual([
    expect.objectContaining({ id: 'REV-001', title: 'Rounding is wrong', line: 2 }),
  ]);
  expect(project.calls()[4].prompt).toContain('REV-001');
  expect(project.lastAudit().head_sha).toBe(run.head_sha);
});

test('an open finding with no fix keeps its block and is not reviewed again, until a person waives it (surety EXE-15)', async () => {
  const project = createScenario({ agent: reviewing, data: { objects: 1, fixes: false } });
  expect(await project.feature('run', SPEC)).toMatchObject({
    status: 1,
    outcome: 'needs_human',
    conclusion: 'not_verified',
  });
  expect((await project.surety('status', 'pricing')).stdout).toContain(
    '✗ REV-001  high  Rounding is wrong  src/pricing.js:2',
  );

  await project.json('waive', 'pricing', 'REV-001', '--reason', 'It rounds as the bank does');
  expect((await project.feature('resume')).outcome).toBe('ready');
  expect(project.stages()).toEqual(['plan', 'implement', 'review', 'resolve']);
});

test('a finding that survives two fixes stops the cycle', async () => {
  const project = createScenario({ agent: reviewing, data: { objects: 9, fixes: true } });
  expect(await project.feature('run', SPEC)).toMatchObject({ outcome: 'needs_human', stop_reason: 'finding_survived' });
  expect(project.stages().slice(2)).toEqual(['review', 'resolve', 'rereview', 'resolve', 'rereview']);
  expect(project.calls()[5].prompt).toContain('survived a fix');
});

test('a reviewer with ever new findings is bounded by the round limit', async () => {
  const project = createScenario({
    agent: reviewing,
    data: { objects: 9, fixes: true, fresh: true },
    config: { limits: { rounds: 2 } },
  });
  expect(await project.feature('run', SPEC)).toMatchObject({ outcome: 'needs_human', stop_reason: 'open_findings' });
  expect(project.stages().filter((stage) => stage === 'resolve')).toHaveLength(2);
});

test.each([
  [{ status: 'APPROVED', findings: [{ title: 'Leaks', severity: 'low', blocks_approval: true }] }, 'needs_human'],
  [{ status: 'CHANGES_REQUESTED' }, 'needs_human'],
  [{ status: 'APPROVED', findings: [{ title: 'A nit', severity: 'low', blocks_approval: false }] }, 'ready'],
])('the review %j ends %s', async (review, outcome) => {
  const project = createScenario({ agent: ({ stage, data }) => (stage === 'review' ? data : undefined), data: review });
  expect((await project.feature('run', SPEC)).outcome).toBe(outcome);
});

test('a fix that breaks a check goes back to resolve before any rereview', async () => {
  const project = createScenario({
    agent: ({ stage, turn, write }) => {
      if (stage === 'review') return { status: 'CHANGES_REQUESTED' };
      if (stage === 'resolve') write({ 'src/pricing.js': `exports.f1 = () => 1;\nexports.f2 = () => ${turn};\n` });
    },
  });
  expect((await project.feature('run', SPEC)).outcome).toBe('ready');
  expect(project.stages().slice(2)).toEqual(['review', 'resolve', 'resolve', 'rereview']);
});

const securing = ({ stage, context, data, plan, build, write }: any) => {
  if (stage === 'plan') return { plan: plan({ allowed_areas: ['src'] }), security_required: data.asks };
  if (stage === 'review')
    return { security_audit_ran: data.audits && context.security_required, security_required: false };
  build();
  if (data.path) write({ [data.path]: 'x\n' });
  return { security_required: false };
};

test.each([{ path: 'src/auth/token.txt' }, { asks: true }])(
  'security is required by %o, and cannot be withdrawn (surety EXE-18)',
  async (signal) => {
    const audited = createScenario({ agent: securing, data: { ...signal, audits: true } });
    expect((await audited.feature('run', SPEC)).outcome).toBe('ready');
    expect(audited.calls()[2]).toMatchObject({
      security_required: true,
      prompt: expect.stringContaining('security audit'),
    });

    const skipped = createScenario({ agent: securing, data: { ...signal, audits: false } });
    expect(await skipped.feature('run', SPEC)).toMatchObject({ status: 1, stop_reason: 'verification_unverified' });
  },
);

test('a disabled stage is refused when a conditional obligation applies to it (surety EXE-17)', async () => {
  const project = createScenario({ agent: securing, data: { path: 'src/auth/token.txt', audits: true } });
  expect(await project.feature('run', SPEC, '--stage', 'security=disabled')).toMatchObject({
    outcome: 'needs_human',
    stop_reason: 'stage_disabled',
  });
  expect((await project.feature('run', SPEC, '--stage', 'security=auto')).outcome).toBe('ready');
});

test('a test that falls short of proof is shown with its cause, to the reviewer and to the user', async () => {
  const project = createScenario({
    policy: { evidence: 'proof' },
    agent: ({ stage, build, fs, write }) => {
      if (stage !== 'implement') return;
      build();
      write({ 'src/pricing.js': fs.readFileSync('src/pricing.js', 'utf8').replace('f2 = function (', '$&cart') });
      return {};
    },
  });
  const cause = '"pricing FR-002 gives its number" passes though the answer of f2 is written in';
  const { status, stdout } = await project.surety('run', SPEC);
  expect(status).toBe(0);
  expect(
    project
      .calls()
      .at(-1)
      .prompt.match(/Not proven: .*/g),
  ).toEqual([expect.stringContaining(cause)]);
  expect(stdout).toMatch(new RegExp(`! FR-002 .*\\n +${cause}.*\\n +Work the answer out`));

  project.git('switch', '--quiet', 'surety/pricing');
  expect((await project.surety('audit', SPEC)).stdout).toMatch(/Next: surety explain pricing FR-002\n$/);
});
