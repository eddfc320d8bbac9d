import { execSync } from 'node:child_process';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SPEC } from '../support/scenario.ts';
import { createBranch, workOn } from '../support/work.ts';

const clone = (options: string) => `git clone --quiet ${options} "$ORIGIN" repo`;
const CHECKOUT_ACTION = `git init --quiet repo && cd repo && git remote add origin "$ORIGIN" &&
  git fetch --quiet --no-tags --depth=1 origin +refs/pull/1/head:refs/remotes/pull/1/head && git checkout --quiet --detach pull/1/head`;

test.each([
  ['a shallow clone of the branch', clone('--depth 1 --branch feature'), 'main', 'main', []],
  ['a shallow clone of a working copy', clone('--depth 1'), 'main', 'feature', []],
  ['a shallow clone of every branch', clone('--depth 1 --no-single-branch --branch feature'), 'main', 'main', []],
  ['a full clone of one branch', clone('--single-branch --branch feature'), 'main', 'main', []],
  ['a detached checkout with an unusual default branch', CHECKOUT_ACTION, 'production', 'production', []],
  ['a detached checkout with --base', CHECKOUT_ACTION, 'main', 'main', ['--base', 'main']],
  ['a detached checkout with an ancestor for its base', CHECKOUT_ACTION, 'main', 'main', ['--base', 'HEAD~2']],
])('%s gets a command that mends it', async (_, cloning, branch, announced, args) => {
  const project = createBranch({ branch });
  const base = project.git('rev-parse', 'HEAD');
  project.commit(workOn(1));
  project.git('update-ref', 'refs/pull/1/head', project.commit(workOn(1, 2)));
  project.git('switch', '--quiet', announced);
  const origin = join(project.top, 'origin');
  renameSync(project.root, origin);
  const env = { ...project.env, ORIGIN: `file://${origin}` };
  execSync(cloning, { cwd: project.top, env, stdio: 'pipe' });

  const { status, error } = await project.json('audit', SPEC, ...args);
  expect([status, error.code]).toEqual([2, 'SHALLOW_CLONE']);
  execSync(error.suggested_next_actions[0], { cwd: project.root, env, stdio: 'pipe' });
  expect(await project.audit(...args)).toMatchObject({ status: 0, base_sha: base });
});
