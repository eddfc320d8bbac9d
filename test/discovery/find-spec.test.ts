import { expect, test } from 'vitest';
import { SPEC, specOf } from '../support/scenario.ts';
import { createBranch, SOURCE, TEST, workOn } from '../support/work.ts';

const CART = 'specs/002-cart/spec.md';
const CODE = { 'src/other.js': 'exports.x = 1;\n' };

const twoSpecs = () =>
  createBranch({ files: { [CART]: specOf(2, 'cart'), 'test/fixtures/specs/pricing/spec.md': specOf(1) } });
const messages = ({ findings }: any, code: string) =>
  findings.filter((finding: any) => finding.code === code).map(({ message }: any) => message);

async function found(project: any) {
  const { data } = await project.json('audit');
  return (data.audits ?? [data]).map((audit: any) => messages(audit, 'SPEC_FOUND')[0]);
}

test('the branch names the spec, by its id, its Spec Kit name or its number', async () => {
  const project = twoSpecs();
  project.commit(CODE);
  for (const [branch, spec] of [
    ['surety/pricing', SPEC],
    ['002-cart', CART],
    ['feature/Cart', CART],
    ['002-fix-totals', CART],
  ]) {
    project.git('branch', '--move', branch);
    expect(await found(project)).toEqual([`The spec ${spec} was found from the branch name ${branch}.`]);
  }
});

test("on a detached HEAD, CI's variables give the branch and the base", async () => {
  const project = twoSpecs();
  const release = project.commit({ 'release.txt': '1' });
  project.git('update-ref', 'refs/remotes/origin/release', release);
  project.commit(CODE);
  project.git('switch', '--quiet', '--detach');
  Object.assign(project.env, { GITHUB_HEAD_REF: 'feature/pricing', GITHUB_BASE_REF: 'release' });
  expect(await project.json('audit')).toMatchObject({ status: 1, data: { feature_id: 'pricing', base_sha: release } });
});

test("a changed file in a feature's folder points to it, and a trailer outweighs that", async () => {
  const project = twoSpecs();
  project.commit({ ...CODE, 'specs/002-cart/tasks.md': '- [x] Done\n', 'specs/notes.md': 'Thoughts.\n' });
  expect(await found(project)).toEqual([`The spec ${CART} was found from the changed file specs/002-cart/tasks.md.`]);
  project.commit({}, `Work\n\nSpec: ${SPEC}`);
  expect(await found(project)).toEqual([`The spec ${SPEC} was found from the commit trailer "Spec: ${SPEC}".`]);
});

test('changed tests point to the spec that they cite, unless several share the id', async () => {
  const project = twoSpecs();
  const work = workOn(1, 2);
  project.commit(work);
  expect(await project.json('audit')).toMatchObject({ status: 0, data: { feature_id: 'pricing' } });

  const bare = work[TEST]?.replaceAll('pricing FR', 'FR') ?? '';
  project.commit({ [TEST]: bare });
  expect(await found(project)).toEqual([expect.stringContaining(`${SPEC} was found from the changed test "FR-001`)]);
  project.commit({ [TEST]: null, 'test/numbers.test.js': bare });
  const { data } = await project.json('audit');
  expect(messages(data, 'NO_SPEC')).toEqual([expect.stringContaining(`several specs share: ${CART}, ${SPEC}`)]);
});

test('a change with no spec passes unverified, unless a spec is required', async () => {
  const project = twoSpecs();
  project.commit(CODE);
  expect(await project.json('audit')).toMatchObject({ status: 0, data: { conclusion: 'not_verified', audits: [] } });
  expect((await project.surety('audit')).stdout).toMatch(/^No spec found.*Nothing was audited/s);
  expect(await project.json('audit', '--require-spec')).toMatchObject({ status: 1, error: { code: 'NO_SPEC' } });

  project.write({ '../outside.md': specOf(1) });
  project.commit({}, 'Work\n\nSpec: ../outside.md');
  expect((await project.surety('audit')).stdout).toContain('A commit names ../outside.md, where there is no spec.');
});

test('each of several specs is audited on one run of the tests, and the worst decides', async () => {
  const project = twoSpecs();
  project.commit(workOn(1, 2), 'Work\n\nSpec: pricing\nSpec: specs/002-cart');
  const { status, data, error } = await project.json('audit');
  expect([status, data.conclusion, error.message]).toEqual([1, 'not_verified', '002-cart: Open: FR-001, FR-002.']);
  expect(data.audits.map(({ blocked, runs }: any) => [blocked, runs[0].reused])).toEqual([
    [false, false],
    [true, true],
  ]);
  expect(await project.json('audit', '--only', 'FR-001')).toMatchObject({
    status: 2,
    error: { code: 'SPEC_AMBIGUOUS' },
  });
});

test('code cannot escape its audit by deleting, emptying or cutting a spec', async () => {
  const project = twoSpecs();
  for (const text of [null, '# Cart\n']) {
    project.commit({ [SOURCE]: 'exports.x = 1;\n', [CART]: text });
    const { status, data } = await project.json('audit');
    expect([status, data.feature_id, messages(data, 'OBLIGATION_CUT').length]).toEqual([1, '002-cart', 2]);
  }
  project.commit({ ...workOn(1, 2), [CART]: specOf(1, 'cart') }, 'Work\n\nSpec: pricing');
  const { status, error } = await project.json('audit');
  expect([status, messages(error, 'OBLIGATION_CUT')]).toEqual([1, [expect.stringContaining(`FR-002 from ${CART}`)]]);
});
