import { execSync, spawnSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { PACKAGE_ROOT } from '../support/project.ts';
import { SPEC } from '../support/scenario.ts';
import { createBranch, workOn } from '../support/work.ts';

const project = createBranch();
const app = join(project.top, 'app');
const tools = join(PACKAGE_ROOT, 'node_modules');
const inApp = (program: string, ...args: string[]) =>
  spawnSync(program, args, { cwd: app, env: project.env, encoding: 'utf8' });

/** An application that has the package as npm would install it, with none of its development dependencies. */
beforeAll(() => {
  const installed = join(app, 'node_modules/surety');
  for (const path of [...manifest.files, 'package.json'])
    cpSync(join(PACKAGE_ROOT, path), join(installed, path), { recursive: true });
  const declare = manifest.scripts.build.replace(/.*&& /, '').replace('dist/types', `'${installed}/dist/types'`);
  execSync(`${tools}/.bin/${declare}`, { cwd: PACKAGE_ROOT, env: project.env });
  for (const name of [...Object.keys(manifest.dependencies), '@types/node']) {
    project.write({ [`../app/node_modules/${name}/../.keep`]: '' });
    symlinkSync(join(tools, name), join(app, 'node_modules', name));
  }
  cpSync(join(PACKAGE_ROOT, 'examples/library'), app, { recursive: true });
  project.write({ '../app/package.json': '{"type":"module"}' });
});

test('the example lists what is open, and explains an audit that cannot be made', () => {
  project.commit(workOn(1));
  expect(inApp('node', 'open-requirements.js', SPEC, project.root)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^pricing: not_verified\nspecs\/pricing\/spec\.md:8 {2}FR-002 {2}\S.*\n$/),
  });
  expect(inApp('node', 'open-requirements.js', 'absent.md', project.root)).toMatchObject({
    status: 2,
    stderr: 'SPEC_NOT_FOUND: There is no spec at absent.md.\n',
  });
});

test('the example type-checks against the built declarations, and a misuse does not', () => {
  const example = project.read('../app/open-requirements.js');
  project.write({ '../app/wrong.js': example.replace('data.conclusion', 'data.verdict') });
  const flags = '--noEmit --strict --checkJs --module nodenext --types node'.split(' ');
  const { stdout } = inApp(join(tools, '.bin/tsc'), ...flags, 'open-requirements.js', 'wrong.js');
  expect(stdout).toMatch(/^wrong\.js.*Property 'verdict' does not exist.*\n$/);
});
