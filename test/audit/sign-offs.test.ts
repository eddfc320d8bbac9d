import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { CLI } from '../support/project.ts';
import { SPEC, specOf } from '../support/scenario.ts';
import { createBranch, SIGN_OFFS, TEST, workOn } from '../support/work.ts';

test('a waiver takes lists and ranges, records who, when and why, and counts at once on this machine (surety AUD-17)', async () => {
  const project = createBranch({ files: { [SPEC]: specOf(6), [SIGN_OFFS]: '# Kept.\nlinks:\n' } });
  project.commit(workOn(1));

  const { data } = await project.json('waive', SPEC, 'FR-002..FR-004', 'fr-005,FR-006', '--reason', 'After launch');

  expect(data.signed).toHaveLength(5);
  expect(project.read(SIGN_OFFS)).toContain('# Kept.');
  expect(parse(project.read(SIGN_OFFS)).waivers['FR-003']).toEqual({
    reason: 'After launch',
    by: 'Test <test@example.com>',
    at: expect.stringMatching(/^\d{4}-\d\d-\d\dT/),
    obligation_id: expect.stringMatching(/^OBL-/),
  });
  expect(await project.audit()).toMatchObject({
    status: 0,
    conclusion: 'verified_with_reservations',
    rollup: { verified_count: 1, verdicts: { waived: 5 } },
  });
});

test('on another machine, sign-offs that arrive with the change count only under --trust-sign-offs, or once merged (surety AUD-14)', async () => {
  const project = createBranch();
  project.commit(workOn(1));
  await project.json('waive', SPEC, 'FR-002', '--reason', 'After launch');
  project.commit();
  const clone = join(project.top, 'clone');
  project.git('clone', '--quiet', '.', clone);
  const audit = (...args: string[]) => {
    const command = `"$0" "$@" || true`;
    return JSON.parse(
      execFileSync('sh', ['-c', command, process.execPath, CLI, 'audit', SPEC, '--json', ...args], {
        cwd: clone,
        env: project.env,
        stdio: 'pipe',
      }).toString(),
    );
  };

  expect(audit()).toMatchObject({
    ok: false,
    data: { findings: expect.arrayContaining([expect.objectContaining({ code: 'SIGN_OFFS_UNTRUSTED' })]) },
  });
  expect(audit('--trust-sign-offs').ok).toBe(true);
  expect(audit('--base', 'HEAD').data.entries[1].verdict).toBe('waived');
});

test('a recorded sign-off lapses when the text changes, and one typed by hand holds as written (surety AUD-17)', async () => {
  const project = createBranch({
    files: { [SPEC]: specOf(3), [SIGN_OFFS]: 'waivers:\n  FR-003: { reason: By hand }\n' },
  });
  await project.json('waive', SPEC, 'FR-002', '--reason', 'Recorded');
  project.commit({ ...workOn(1), [SPEC]: specOf(3).replace(/MUST return ([23])/g, 'MUST always return $1') });
  expect(await project.audit()).toMatchObject({
    verdicts: ['tested', 'open', 'waived'],
    codes: expect.arrayContaining(['SIGN_OFF_LAPSED']),
  });
});

test('what was typed into the file on the branch counts once a person confirms it', async () => {
  const project = createBranch();
  project.commit({ ...workOn(1), [SIGN_OFFS]: 'waivers:\n  FR-002: { reason: An agent could have written this }\n' });
  expect((await project.audit()).status).toBe(1);
  expect((await project.json('confirm', SPEC)).data.signed).toEqual(['waivers.FR-002, as it stands in the file']);
  expect((await project.audit()).status).toBe(0);
});

test('requirements 1.1 and 1.10 stay apart in the sign-off file', async () => {
  const criteria = Array.from(
    { length: 10 },
    (_, index) => `${index + 1}. WHEN asked THEN the system SHALL return ${index + 1}`,
  );
  const kiro = `# Requirements\n\n### Requirement 1\n\n#### Acceptance Criteria\n\n${criteria.join('\n')}\n`;
  const project = createBranch({
    files: { [SPEC]: kiro, [SIGN_OFFS]: 'waivers:\n  1.10: { reason: Later }\nonly: [1.2..1.10]\n' },
  });
  expect((await project.audit()).verdicts).toEqual(['remaining', ...Array(8).fill('open'), 'waived']);
});

test('refactors, docs, removals and untestable requirements pass through their kinds, with no invented tests', async () => {
  const spec = `${specOf(1)}- **FR-002**: The README MUST describe the prices.\n- **FR-003**: The old legacy.js MUST go.\n- **FR-004**: Customers MUST like it.\n`;
  const kinds = 'kinds: { FR-001: preserve, FR-002: artifact, FR-003: remove, FR-004: manual }\n';
  const project = createBranch({
    policy: { evidence: 'proof' },
    files: { [SIGN_OFFS]: kinds, 'legacy.js': 'old();\n', ...workOn(1), [SPEC]: specOf(0) },
  });
  project.commit({ [SPEC]: spec });
  expect((await project.audit()).verdicts).toEqual(['preserved', 'open', 'open', 'unconfirmed']);

  project.commit({ 'src/pricing.js': 'exports.f1 = () => 1;\n', 'README.md': 'Prices.\n', 'legacy.js': null });
  expect(await project.audit()).toMatchObject({ status: 1, verdicts: ['preserved', 'built', 'built', 'unconfirmed'] });
  await project.json('waive', 'pricing', 'FR-004', '--reason', 'Asked ten of them');
  expect(await project.audit()).toMatchObject({
    status: 0,
    conclusion: 'verified_with_reservations',
    verdicts: ['preserved', 'built', 'built', 'manual'],
  });
});

test('a spec lands over several pull requests: the rest remains, and what landed is held (surety AUD-18)', async () => {
  const project = createBranch({
    policy: { evidence: 'proof' },
    files: { [SPEC]: specOf(3), [SIGN_OFFS]: 'only: [FR-001]\n' },
  });
  project.commit(workOn(1));
  expect(await project.audit()).toMatchObject({
    status: 0,
    conclusion: 'verified_with_reservations',
    verdicts: ['proven', 'remaining', 'remaining'],
  });

  project.git('branch', '--force', 'main', 'feature');
  project.commit({ [SIGN_OFFS]: 'only: [FR-002]\n' });
  expect(await project.audit()).toMatchObject({ status: 1, verdicts: ['held', 'open', 'remaining'] });
  project.commit(workOn(1, 2));
  expect(await project.audit()).toMatchObject({ status: 0, verdicts: ['held', 'proven', 'remaining'] });
  expect(await project.audit('--only', 'FR-002..FR-003')).toMatchObject({
    status: 1,
    verdicts: ['held', 'proven', 'open'],
  });

  project.commit({ [TEST]: workOn(2)[TEST] ?? '' });
  expect(await project.audit('--only', 'FR-002')).toMatchObject({
    status: 1,
    verdicts: ['open', 'proven', 'remaining'],
  });
});

test('a change cannot narrow its own scope, and a slip in the scope blocks (surety AUD-14)', async () => {
  const narrowed = createBranch();
  narrowed.commit({ ...workOn(1), [SIGN_OFFS]: 'only: [FR-001]\n' });
  expect((await narrowed.audit()).verdicts).toEqual(['tested', 'open']);

  const slipped = createBranch({ files: { [SIGN_OFFS]: 'only: [FR-001, FR-02]\n' } });
  slipped.commit(workOn(1));
  expect((await slipped.audit()).error.findings[0].code).toBe('SIGN_OFF_UNMATCHED');
});

test('a kind that a person sets counts at once on this machine, and lapses when the requirement is reworded', async () => {
  const project = createBranch();
  project.commit({ ...workOn(1), 'docs/prices.md': 'Two.\n' });
  expect(await project.json('kind', SPEC, 'docs', 'FR-002')).toMatchObject({ status: 2, error: { code: 'USAGE' } });
  expect(project.has(SIGN_OFFS)).toBe(false);

  await project.json('kind', SPEC, 'artifact', 'fr-002');
  await project.json('link', 'pricing', 'FR-002', 'docs/prices.md');
  expect(await project.audit()).toMatchObject({ status: 0, verdicts: ['tested', 'built'] });

  project.write({ [SPEC]: specOf(2).replace('return 2', 'give 2') });
  expect(await project.audit()).toMatchObject({ status: 1, codes: expect.arrayContaining(['SIGN_OFF_LAPSED']) });
});

test('the file takes lists with commas as the command line does, and a slip in the scope is to be corrected', async () => {
  const signOffs = 'only: FR-001, FR-002, FR-003\nwaivers:\n  FR-002, FR-003: { reason: Later }\n';
  const project = createBranch({ files: { [SPEC]: specOf(4), [SIGN_OFFS]: signOffs } });
  project.commit(workOn(1));
  expect(await project.audit()).toMatchObject({ status: 0, verdicts: ['tested', 'waived', 'waived', 'remaining'] });

  project.write({ [SIGN_OFFS]: 'only: [FR-001, FR-02]\n' });
  const { status, stdout } = await project.surety('audit', SPEC, '--trust-sign-offs');
  expect([status, stdout.includes('surety waive')]).toEqual([1, false]);
  expect(stdout).toMatch(/"FR-02" under "only".*The nearest is FR-002.\n +Correct it/);
});
