import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createScenario, SPEC, specOf, until } from '../support/scenario.ts';
import { createBranch, SOURCE, TEST, workOn } from '../support/work.ts';
import { serveForTest } from './serve-for-test.ts';

test('an audit shows as it is made, and each cell of the matrix says only what was seen', async () => {
  const project = createBranch({ files: { [SPEC]: specOf(3) }, policy: { evidence: 'proof' } });
  const ui = await serveForTest(project);
  expect(await ui.get()).toEqual([]);
  expect(project.has('.surety')).toBe(false);

  const work = workOn(1, 2);
  project.commit({ ...work, [TEST]: work[TEST]?.replace('assert.strictEqual(code.f2(), 2)', 'code.f2()') ?? '' });
  await project.audit();

  expect(await ui.get()).toMatchObject([
    { feature_id: 'pricing', outcome: 'audited', conclusion: 'not_verified', attention: '2 obligations are open.' },
  ]);
  const { obligations } = await ui.get('/pricing');
  expect(obligations.map(({ verdict, marks }: any) => [verdict, ...Object.values(marks)])).toEqual([
    ['proven', 'no_plan', 'yes', 'yes', 'yes'],
    ['open', 'no_plan', 'yes', 'yes', 'unaffected'],
    ['open', 'no_plan', 'not_judged', 'no', 'not_judged'],
  ]);

  project.commit(workOn(1, 2, 3));
  await project.audit();
  expect(await ui.get()).toMatchObject([{ conclusion: 'verified', attention: null, coverage: { verified_count: 3 } }]);
});

test('a run shows its cost, rounds and stages with their reasons, and goes stale when its branch moves', async () => {
  const project = createScenario({
    agent: ({ stage, build }) =>
      stage === 'implement' ? (build(['FR-001']) ?? { usage: { cost_usd: 0.5 } }) : undefined,
  });
  await project.feature('run', SPEC);
  const ui = await serveForTest(project);

  const { row, run, obligations } = await ui.get('/pricing');
  expect(row).toMatchObject({
    outcome: 'ready',
    conclusion: 'verified_with_reservations',
    cost_usd: 0.5,
    attention: null,
  });
  expect(run.rounds.map(({ verified }: any) => verified)).toEqual([1, 2]);
  expect(run.stages.map(({ stage }: any) => stage).join(' ')).toBe('plan implement verify plan qa verify review');
  expect(run.stages[3].reason).toMatch(/gaps/);
  // Passing tests are not proof.
  expect(obligations[0].marks).toEqual({ planned: 'yes', built: 'yes', tested: 'yes', proven: 'not_judged' });

  project.git('branch', '--force', 'surety/pricing', 'main');
  const [stale] = await ui.get();
  expect(stale).toMatchObject({ stale: true, conclusion: 'not_verified', attention: expect.stringContaining('stale') });
});

test("each of an obligation's files gets its own diff, whatever its name, size or type", async () => {
  const odd = 'src/a "b"\t[é].js';
  const project = createBranch({ files: { 'src/link.js': '// was a file\n' } });
  rmSync(join(project.root, 'src/link.js'));
  symlinkSync('pricing.js', join(project.root, 'src/link.js'));
  project.write({
    ...workOn(1, 2),
    [odd]: 'diff --git a/x b/x\n',
    'src/binary.dat': 'a\0b',
    'src/long.txt': 'line\n'.repeat(4000),
    'src/wide.txt': 'x'.repeat(2 << 20),
    'src/secret.txt': 'ghp_0123456789abcdefghijklmnopqrstuvwxyzAB\n',
  });
  await project.audit();
  const ui = await serveForTest(project);

  const [{ obligation_id }] = (await ui.get('/pricing')).obligations;
  const { files } = await ui.get(`/pricing/diffs/${obligation_id}`);
  expect(files[0].path).toBe(TEST);
  const patches = Object.fromEntries(files.map(({ path, patch }: any) => [path, patch]));
  expect(patches).toEqual({
    [odd]: '@@ -0,0 +1 @@\n+diff --git a/x b/x',
    'src/binary.dat': null,
    'src/link.js': expect.stringMatching(/-\/\/ was a file\n.*\+pricing\.js/s),
    'src/long.txt': null,
    'src/wide.txt': null,
    'src/secret.txt': expect.not.stringContaining('0123456789'),
    [SOURCE]: expect.stringContaining('+exports.f1'),
    [TEST]: expect.stringContaining("+test('pricing FR-001"),
  });
  expect((await ui.call('/pricing/diffs/nothing')).status).toBe(404);
});

test("an agent's log shows while it works, and a killed run shows as interrupted", async () => {
  const project = createScenario({
    agent: async ({ stage }) => {
      if (stage !== 'implement') return;
      console.log(`${'an early line\n'.repeat(10_000)}the last line`);
      await new Promise((resolve) => setTimeout(resolve, 170_000));
    },
  });
  const ui = await serveForTest(project);
  const { child, done } = project.start('run', SPEC);
  onTestFinished(async () => void (await project.surety('stop')));

  await until(async () => (await ui.get('/pricing/log'))?.text.endsWith('the last line\n'));
  const log = await ui.get('/pricing/log');
  expect([log.cut, log.text.startsWith('an early line\n'), log.text.length <= 65_536]).toEqual([true, true, true]);
  expect(await ui.get('/pricing')).toMatchObject({
    row: { outcome: 'running', stage: 'implement' },
    obligations: [{ verdict: 'pending', marks: { planned: 'yes', built: 'not_judged' } }, {}],
  });

  child.kill('SIGKILL');
  await done;
  expect(await ui.get()).toMatchObject([{ outcome: 'interrupted', attention: expect.any(String) }]);
});

test('what has not changed is not sent again', async () => {
  const ui = await serveForTest(createScenario());
  const address = new URL(`/api/features?token=${ui.token}`, ui.url);
  const version = (await fetch(address)).headers.get('etag') ?? '';
  expect((await fetch(address, { headers: { 'if-none-match': version } })).status).toBe(304);
});
