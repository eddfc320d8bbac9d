import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import {
  approachPathsOf,
  featureIdOf,
  locateSpecs,
  sidecarPlanPathOf,
  signOffsPathOf,
} from '../../src/core/spec/locate.ts';

const CHANGE = 'openspec/changes/add-tax';
const PATHS = [
  ...['spec.md', 'plan.md', 'research.md', 'notes.md', 'checklists/requirements.md'].map(
    (name) => `specs/001-cart/${name}`,
  ),
  ...['README.md', 'refunds.md', 'spec-template.md', 'templates/spec.md', 'logo.png'].map((name) => `specs/${name}`),
  ...['requirements.md', 'design.md', 'tasks.md'].map((name) => `.kiro/specs/search/${name}`),
  ...['proposal.md', 'specs/cart/spec.md', 'specs/order/spec.md'].map((name) => `${CHANGE}/${name}`),
  'openspec/changes/fix-total/specs/cart/spec.md',
  'openspec/changes/archive/2025-old/specs/cart/spec.md',
];
const locate = (target: string) => locateSpecs(target, PATHS);

test.each([
  ['specs', ['specs/001-cart/spec.md', 'specs/refunds.md', 'specs/templates/spec.md']],
  ['specs/001-cart/', ['specs/001-cart/spec.md']],
  ['specs/001-cart/plan.md', ['specs/001-cart/plan.md']],
  ['.kiro/specs', ['.kiro/specs/search/requirements.md']],
  ['openspec/changes', [CHANGE, 'openspec/changes/fix-total/specs/cart/spec.md']],
  [`${CHANGE}/specs`, [CHANGE]],
  ['openspec/changes/archive/2025-old', ['openspec/changes/archive/2025-old/specs/cart/spec.md']],
  ['missing', []],
])('%s holds %j', (target, expected) => {
  expect(locate(target).map(({ path }) => path)).toEqual(expected);
});

test('a folder and its only spec file are the same location', () => {
  expect(locate('openspec/changes/fix-total')).toEqual(locate('openspec/changes/fix-total/specs/cart/spec.md'));
});

test("a change's files, sign-offs, plan and approach are found from its folder", () => {
  const [change] = locate(CHANGE);
  expect(change.files).toEqual([`${CHANGE}/specs/cart/spec.md`, `${CHANGE}/specs/order/spec.md`]);
  expect([signOffsPathOf(change), sidecarPlanPathOf(change)]).toEqual([
    `${CHANGE}/spec.surety.yaml`,
    `${CHANGE}/plan.json`,
  ]);
  expect(approachPathsOf(change)).toContain(`${CHANGE}/proposal.md`);
});

test('a spec among others has its own sign-offs and no approach files', () => {
  const [spec] = locate('specs/refunds.md');
  expect([signOffsPathOf(spec), approachPathsOf(spec)]).toEqual(['specs/refunds.surety.yaml', []]);
});

test.each([
  ['specs/001-cart/spec.md', '001-cart'],
  ['.kiro/specs/search/requirements.md', 'search'],
  [`${CHANGE}/specs/cart/spec.md`, 'add-tax'],
  [CHANGE, 'add-tax'],
  ['SPEC.md', 'my-shop'],
  ['docs/価格 v1.2.md', '価格-v1.2'],
  ['docs/-a..b $(x)~.md', 'a-b-x'],
  ['docs/file.lock.md', 'file-lock'],
  ['docs/@{.md', 'spec'],
])('the feature of %s is %s, which git takes as a branch', (path, id) => {
  expect(featureIdOf(path, 'my shop')).toBe(id);
  execFileSync('git', ['check-ref-format', `refs/heads/surety/${id}`], { env: { PATH: process.env.PATH } });
});

test('an OpenSpec change keeps its name when it is archived', () => {
  expect(featureIdOf('openspec/changes/archive/2026-03-01-add-cart', 'repo')).toBe('add-cart');
  expect(featureIdOf('openspec/changes/archive/2026-03-01-add-cart/specs/cart/spec.md', 'repo')).toBe('add-cart');
});
