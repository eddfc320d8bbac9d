import { expect, test } from 'vitest';
import { specOf } from '../support/scenario.ts';
import { hosted } from './support.ts';

const issue = (requirements: number) => ({
  title: 'Pricing $(touch pwned) `touch pwned` for @octocat',
  body: specOf(requirements).replace(/^.*\n/, '').replaceAll('\n', '\r\n'),
});

test('an issue is the spec, the checkout stays clean, and an edit is a changed spec', async () => {
  const project = await hosted();
  const { hub } = project;
  hub.issues[123] = issue(2);

  expect((await project.json('run', '#123', '--dry-run')).data.work_item).toBe('issue-123');
  expect(project.has('.surety')).toBe(false);
  const run = await project.feature('run', '#123');

  expect(run).toMatchObject({ outcome: 'ready', feature_id: 'issue-123', branch: 'surety/issue-123' });
  expect(hub.pulls[0].body).toMatch(/^Closes #123\./);
  expect(hub.pulls[0].title).toBe('Pricing $(touch pwned) `touch pwned` for @\u200boctocat');
  expect([project.git('status', '--porcelain'), project.git('ls-tree', '--name-only', run.branch, 'pwned')]).toEqual([
    '',
    '',
  ]);

  hub.issues[123] = issue(3);
  const edited = await project.feature('run', `${hub.url}/Acme/shop/issues/123#issuecomment-1`);
  expect(edited).toMatchObject({ outcome: 'ready', feature_id: 'issue-123', rollup: { verified_count: 3 } });
  expect([hub.pulls.length, hub.comments.length]).toEqual([1, 1]);
});

test('explain, waive, resume and merge work on an issue, and with no code_host it is only read', async () => {
  const project = await hosted({
    config: { code_host: undefined },
    agent: ({ stage, build }) => (stage === 'implement' || stage === 'qa' ? (build(['FR-001']) ?? {}) : undefined),
  });
  project.hub.issues[5] = issue(2);
  expect((await project.feature('run', '#5')).outcome).toBe('needs_human');

  expect((await project.surety('explain', 'issue-5', 'FR-002')).stdout).toContain('MUST return 2');
  expect((await project.json('waive', '#5', 'FR-002', '--reason', 'Later')).data.path).toBe(
    '.surety/issues/issue-5.surety.yaml',
  );
  expect(await project.feature('resume')).toMatchObject({ outcome: 'ready', rollup: { verdicts: { waived: 1 } } });
  expect((await project.json('merge', 'issue-5')).status).toBe(0);
  expect([project.has('src/issue-5.js'), project.git('status', '--porcelain')]).toEqual([true, '']);
  expect(new Set(project.hub.calls.map(({ route }) => route))).toEqual(new Set(['GET /issues/5']));
  expect(project.hub.tip('surety/issue-5')).toBe('');
});

test('what is not an issue of this host is refused', async () => {
  const project = await hosted();
  const { hub } = project;
  hub.issues[8] = { ...issue(1), pull_request: {} };
  const targets = {
    '#8': 'NOT_AN_ISSUE',
    [`${hub.url}/acme/shop/pull/8`]: 'NOT_AN_ISSUE',
    '#9': 'ISSUE_NOT_FOUND',
    'http://127.0.0.1:1/acme/shop/issues/8': 'ISSUE_ELSEWHERE',
  };
  for (const [target, code] of Object.entries(targets))
    expect(await project.json('run', target)).toMatchObject({ status: 2, error: { code } });
  expect(project.has('.surety')).toBe(false);
});
