import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { renderReceipt } from '../../src/core/execution/receipt.ts';
import { SPEC, specOf } from '../support/scenario.ts';
import { BRANCH, hosted, objectsOnce } from './support.ts';

type Project = Awaited<ReturnType<typeof hosted>>;

/** Runs the spec again, and adds the stages that it took. */
async function runAgain(project: Project, target = SPEC) {
  const before = project.stages().length;
  const run = await project.feature('run', target);
  return { ...run, stages: project.stages().slice(before) };
}

/** A pull request with REV-001 open, which the resolver did not fix. */
async function withOpenFinding(config = {}) {
  const finding = { title: 'Rounding is wrong', detail: 'See f2', severity: 'high', blocks_approval: true };
  const project = await hosted({
    config,
    data: finding,
    agent: ({ stage, data }) => (stage === 'review' ? { status: 'CHANGES_REQUESTED', findings: [data] } : undefined),
  });
  expect((await project.feature('run', SPEC)).outcome).toBe('needs_human');
  expect(project.hub.comments[0].body).toMatch(/pricing is not verified.*1 finding blocks/s);
  project.script();
  return project;
}

const allClear = (project: Project, fields = {}) =>
  renderReceipt({
    schema: 2,
    repo: 'acme/shop',
    change_request_id: '70',
    stage: 'rereview',
    attempt_id: 'elsewhere',
    status: 'APPROVED',
    head_sha: project.hub.tip(BRANCH),
    finding_outcomes: [{ id: 'REV-001', status: 'resolved' }],
    ...fields,
  });

test('a fresh clone keeps the branch and the pull request, builds nothing again, and checks and reviews afresh', async () => {
  const project = await hosted({ policy: { evidence: 'proof' } });
  const { hub } = project;
  hub.issues[4] = { title: 'Pricing', body: specOf(2) };
  const first = await project.feature('run', '#4');
  project.pushAsColleague('main', { 'NEWS.md': 'The base has moved on.\n' });
  project.cloneAfresh();

  const second = await runAgain(project, '#4');

  expect(second).toMatchObject({
    outcome: 'ready',
    conclusion: 'verified',
    head_sha: first.head_sha,
    stages: ['review'],
  });
  expect([hub.pulls.length, hub.comments.length]).toEqual([1, 1]);
  expect(project.receipts().map(({ stage }) => stage)).toEqual(['implement', 'review', 'review']);
  const { revisions } = (await project.json('history', 'issue-4')).data;
  expect(revisions.map(({ provenance }: any) => provenance)).toContain('partial');
});

test('an approving receipt does not hide code that now fails', async () => {
  const project = await hosted({ config: { limits: { rounds: 1 } } });
  await project.feature('run', SPEC);
  project.pushAsColleague(BRANCH, { 'src/pricing.js': 'exports.f1 = () => 1;\nexports.f2 = () => 0;\n' });
  project.hub.comment('builder', allClear(project));
  project.cloneAfresh();
  expect(await runAgain(project)).toMatchObject({ status: 1, conclusion: 'failed' });
});

test("an open finding still blocks, whatever a stranger's or another pull request's receipt says", async () => {
  const project = await withOpenFinding();
  const { hub } = project;
  hub.comment('stranger', allClear(project));
  hub.comment('Builder', allClear(project, { change_request_id: '71' }));
  hub.comment('Builder', `> ${allClear(project)}`);
  project.cloneAfresh();

  expect(await runAgain(project)).toMatchObject({
    outcome: 'needs_human',
    conclusion: 'not_verified',
    stages: ['resolve'],
  });
  expect(project.calls().at(-1).findings).toMatchObject([
    { id: 'REV-001', title: 'Rounding is wrong', detail: 'See f2' },
  ]);

  rmSync(join(project.root, '.surety/history.db'));
  project.script(objectsOnce);
  expect(await runAgain(project)).toMatchObject({ outcome: 'ready', stages: ['resolve', 'rereview'] });
  expect(hub.comments).toHaveLength(4);
});

test('a fix that was pushed by hand goes to a rereview, with the finding', async () => {
  const project = await withOpenFinding();
  project.pushAsColleague(BRANCH, { 'src/pricing.js': 'exports.f1 = () => 1;\nexports.f2 = () => 2;\n' });
  project.cloneAfresh();
  expect(await runAgain(project)).toMatchObject({ outcome: 'ready', stages: ['rereview'] });
  expect(project.calls().at(-1).findings).toMatchObject([{ id: 'REV-001' }]);
});

test("a trusted author's receipts count, and still leave the approval to a review", async () => {
  const project = await withOpenFinding({ trusted_authors: ['Colleague'] });
  project.hub.comments[0].user.login = 'colleague';
  project.hub.comment('COLLEAGUE', allClear(project));
  project.cloneAfresh();
  expect(await runAgain(project)).toMatchObject({ outcome: 'ready', stages: ['review'] });
  expect(project.hub.comments).toHaveLength(2);
});

test('with no trusted receipt, the branch is kept and no stage is skipped', async () => {
  const project = await hosted();
  const { head_sha } = await project.feature('run', SPEC);
  project.hub.comments[0].user.login = 'stranger';
  project.cloneAfresh();
  expect(await runAgain(project)).toMatchObject({
    outcome: 'ready',
    head_sha,
    stages: ['plan', 'implement', 'review'],
  });
  expect(project.hub.pulls).toHaveLength(1);
});

test('a security audit that an agent asked for is still owed', async () => {
  const project = await hosted({
    agent: ({ stage }) => (stage === 'review' ? { security_required: true, security_audit_ran: true } : undefined),
  });
  await project.feature('run', SPEC);
  project.script();
  project.cloneAfresh();
  expect((await runAgain(project)).stop_reason).toBe('verification_unverified');
});
