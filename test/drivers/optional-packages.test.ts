import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, PACKAGE_ROOT } from '../support/project.ts';
import { createScenario, SPEC } from '../support/scenario.ts';

test.each([
  ['lib/node_modules/surety', '--global'],
  ['app/node_modules/surety', '--save-dev'],
])('without the Temporal SDK, in %s, fleet commands print the install line and a local run works', (folder, flag) => {
  const project = createScenario();
  const installed = join(project.top, folder);
  for (const name of ['dist', 'prompts', 'package.json'])
    cpSync(join(PACKAGE_ROOT, name), join(installed, name), { recursive: true });
  for (const name of Object.keys(JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8')).dependencies)) {
    mkdirSync(dirname(join(installed, 'node_modules', name)), { recursive: true });
    symlinkSync(join(PACKAGE_ROOT, 'node_modules', name), join(installed, 'node_modules', name));
  }
  const surety = (...args: string[]) =>
    spawnSync(process.execPath, [join(installed, relative(PACKAGE_ROOT, CLI)), ...args], {
      cwd: project.root,
      env: project.env,
      encoding: 'utf8',
    });

  for (const command of [['worker'], ['run', SPEC], ['status']]) {
    const { status, stderr } = surety(...command, '--temporal', '127.0.0.1:1');
    expect([status, stderr]).toEqual([2, expect.stringContaining(`Next: npm install ${flag} @temporalio/client `)]);
  }
  expect(surety('run', SPEC).status).toBe(0);
});
