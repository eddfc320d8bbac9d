import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prepareWorkspace } from '../../src/checks/workspace.ts';
import { Config } from '../../src/core/config/config.ts';
import { createProject, type Files } from '../support/project.ts';
import { enterProject } from './support.ts';

async function enterWorktree(files: Files, prepare?: (project: Awaited<ReturnType<typeof enterProject>>) => void) {
  const project = await enterProject(files, { programs: ['bwrap'] });
  prepare?.(project);
  const dir = join(project.repo.stateDir, 'worktrees/my feature');
  project.git('worktree', 'add', '--detach', dir);
  return {
    ...project,
    dir,
    prepare: (settings: object) => prepareWorkspace(project.repo, dir, Config.parse(settings)),
    show: (path: string) => readFileSync(join(dir, path), 'utf8'),
  };
}

test('names what it created on every call, and runs setup again only for new inputs', async () => {
  const worktree = await enterWorktree({ 'package.json': '{}' }, (project) => project.write({ '.env': 'A=1' }));
  const settings = { setup: 'mkdir -p deps && printf x >> deps/runs', copy: ['.env'] };
  expect(await worktree.prepare(settings)).toEqual(['.env', 'deps']);
  expect(await worktree.prepare(settings)).toEqual(['.env', 'deps']);
  expect(worktree.show('deps/runs')).toBe('x');

  worktree.git('-C', worktree.dir, 'rm', 'package.json');
  worktree.git('-C', worktree.dir, 'commit', '-m', 'Remove');
  await worktree.prepare(settings);
  expect(worktree.show('deps/runs')).toBe('xx');
});

test('a failed setup says so, and what it left is still never committed', async () => {
  const worktree = await enterWorktree({ a: '' });
  await expect(worktree.prepare({ setup: 'touch half; echo offline; exit 1' })).rejects.toMatchObject({
    code: 'SETUP_FAILED',
    message: expect.stringContaining('offline'),
  });
  expect(await worktree.prepare({ setup: 'true' })).toEqual(['half']);
});

test("fills submodules and lends the user's dependencies, and git sees only the latter", async () => {
  const library = createProject({ 'lib.txt': 'library' });
  const worktree = await enterWorktree({ a: '' }, (project) => {
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'lib');
    project.commit();
    project.write({ 'node_modules/dep/index.js': 'dep' });
  });
  expect(await worktree.prepare({})).toEqual(['node_modules']);
  expect(await worktree.prepare({})).toEqual(['node_modules']);
  expect([worktree.show('lib/lib.txt'), worktree.show('node_modules/dep/index.js')]).toEqual(['library', 'dep']);
  expect(worktree.git('-C', worktree.dir, 'status', '--short')).toBe('?? node_modules/');
});
