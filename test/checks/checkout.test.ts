import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { removeCheckouts } from '../../src/checks/checkout/slot.ts';
import { findProgram } from '../../src/process/find-program.ts';
import { createProject } from '../support/project.ts';
import { enterProject } from './support.ts';

describe.each([[[]], [['bwrap']]])('with the programs %j', (programs: string[]) => {
  test("runs on the commit, and leaves the user's repository as it was", async () => {
    const project = await enterProject({ 'a.txt': 'committed' }, { programs, folder: "my répo's 仓库" });
    project.git('tag', 'v1');
    writeFileSync(join(project.root, '.git/hooks/post-index-change'), `#!/bin/sh\ntouch "${project.top}/hook"`, {
      mode: 0o755,
    });
    project.write({ 'a.txt': 'edited' });
    const state = () => [
      project.git('for-each-ref'),
      project.git('worktree', 'list'),
      readFileSync(join(project.root, '.git/index')),
    ];
    const before = state();

    const output = await project.output(
      'cat a.txt; git describe --tags; git status --short; git tag mine; git rm -q a.txt',
    );

    expect(output).toBe('committedv1');
    expect(state()).toEqual(before);
    expect(project.read('a.txt')).toBe('edited');
    expect(existsSync(join(project.top, 'hook'))).toBe(false);
  });

  test('nothing of one run reaches the next', async () => {
    const project = await enterProject({ 'a.txt': 'one', 'b.txt': '', '.gitignore': 'dist' }, { programs });
    await project.run(
      'printf two > a.txt; rm b.txt; mkdir dist; touch dist/x new "$TMPDIR/left"; git init -q inner; git config a.b c',
    );
    expect(await project.output('cat a.txt; ls -A; git config a.b; ls "$TMPDIR" | grep -x left')).toBe(
      'one.git\n.gitignore\na.txt\nb.txt',
    );
  });

  test('setup runs again only when its inputs change, and its caches are emptied', async () => {
    const setup = 'mkdir -p node_modules/dep && node -p "Math.random()" > node_modules/dep/id';
    const project = await enterProject({ 'package.json': '{}', 'src/a.js': '1' }, { programs });
    const id = () =>
      project.output('cat node_modules/dep/id; ls -A node_modules; mkdir node_modules/.cache', {}, { setup });
    const first = await id();
    project.commit({ 'src/a.js': '2', 'src/b.js': '', 'notes.md': '' });
    expect(await id()).toBe(first);
    project.commit({ 'package.json': '{ }' });
    expect(await id()).not.toBe(first);
  });

  test('what setup builds follows the sources, and a run cannot change it for the next', async () => {
    const setup = 'mkdir dist && cat src/* > dist/all';
    const project = await enterProject({ 'src/a': 'a' }, { programs });
    const built = (overlay = {}) =>
      project.output('cat dist/all; echo spoiled > dist/all', { overlay: new Map(Object.entries(overlay)) }, { setup });
    expect([
      await built(),
      await built(),
      await built({ 'src/a': 'A' }),
      await built({ 'src/b': 'b' }),
      await built(),
    ]).toEqual(['a', 'a', 'A', 'ab', 'a']);
  });

  test("without setup, the user's dependencies are used, and workspace packages are the commit's own", async () => {
    const project = await enterProject(
      { '.gitignore': 'node_modules', 'packages/lib/index.js': 'module.exports = "committed"' },
      { programs },
    );
    project.write({
      'node_modules/dep/index.js': 'module.exports = "dep"',
      'packages/lib/index.js': 'module.exports = "edited"',
    });
    mkdirSync(join(project.root, 'node_modules/@app'));
    symlinkSync('../../packages/lib', join(project.root, 'node_modules/@app/lib'));

    const output = await project.output(
      `mkdir node_modules/.cache; node -p 'require("dep") + " " + require("@app/lib")'`,
    );

    expect(output).toBe('dep committed');
    expect(project.has('node_modules/.cache')).toBe(false);
  });

  test('packages above the repository are found, and the nearest node_modules can be written to', async () => {
    const project = await enterProject({ 'package.json': '{}' }, { programs });
    project.write({ '../node_modules/dep/index.js': 'module.exports = "dep"' });
    expect(await project.output(`mkdir node_modules/.vite-temp && node -p 'require("dep")'`)).toBe('dep');
  });
});

test("an overlay writes, deletes, and takes another commit's bytes, for one run", async () => {
  const project = await enterProject({ 'keep.txt': 'keep', 'gone.txt': '', 'only-here.txt': '' });
  const base = project.git('rev-parse', 'HEAD');
  writeFileSync(join(project.root, '[x].bin'), Buffer.from([0xff, 0, 0xfe]));
  const head = project.commit({ 'only-here.txt': null });
  const overlay = new Map<string, any>([
    ['keep.txt', 'KEEP'],
    ['new/file.txt', 'new'],
    ['gone.txt', null],
    ['[x].bin', { commit: head }],
    ['only-here.txt', { commit: head }],
  ]);
  const show = `node -p 'fs.readFileSync("[x].bin", "hex")'; cat keep.txt new/file.txt; ls`;
  expect(await project.output(show, { commit: base, overlay })).toBe('ff00fe\nKEEPnew[x].bin\nkeep.txt\nnew');
  expect(await project.output('cat keep.txt; ls', { commit: base })).toBe('keepgone.txt\nkeep.txt\nonly-here.txt');
});

test('an overlay is not written through a link that the commit holds', async () => {
  const project = await enterProject();
  symlinkSync(project.home, join(project.root, 'test'));
  project.commit();
  const overlay = new Map([
    ['test/.gitconfig', null],
    ['test/a.js', 'inside'],
  ]);
  expect(await project.output('cat test/a.js', { overlay })).toBe('inside');
  expect(['a.js', '.gitconfig'].map((name) => existsSync(join(project.home, name)))).toEqual([false, true]);
});

test('a failed setup is reported as one, and tried again', async () => {
  const project = await enterProject();
  const setup = `test -e "${project.top}/online" || { echo no network; exit 7; }`;
  expect(await project.run('true', {}, { setup })).toMatchObject({
    ended: 'setup_failed',
    exitCode: 7,
    output: 'no network\n',
  });
  writeFileSync(join(project.top, 'online'), '');
  expect(await project.run('true', {}, { setup })).toMatchObject({ ended: 'exited', exitCode: 0 });
});

test('a tracked file that setup generates is there in every run', async () => {
  const project = await enterProject({ 'version.txt': 'unset' });
  const show = () => project.output('cat version.txt', {}, { setup: 'echo 1.0 > version.txt' });
  expect([await show(), await show()]).toEqual(['1.0', '1.0']);
});

test('copy brings ignored files, never replaces tracked ones, and stays in the repository', async () => {
  const project = await enterProject({ '.gitignore': '.env\n*.pem', 'certs/tracked': 'committed ' });
  project.write({ '.env': 'A=1 ', 'certs/a.pem': 'pem', 'certs/tracked': 'edited' });
  const copy = ['.env', 'certs', 'absent'];
  expect(await project.output('cat .env certs/tracked certs/a.pem', {}, { copy })).toBe('A=1 committed pem');
  await expect(project.run('true', {}, { copy: ['../home/.gitconfig'] })).rejects.toThrow(/outside the repository/);
});

test("submodules come from the user's checkout, at the commit that is recorded", async () => {
  const library = createProject({ 'lib.txt': 'one' });
  const project = await enterProject();
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'vendor/my lib');
  const first = project.commit();
  project.write({ 'vendor/my lib/lib.txt': 'two' });
  project.git('-C', 'vendor/my lib', 'commit', '-am', 'Two');
  project.commit();
  library.remove();

  const show = 'cd "vendor/my lib" && cat lib.txt && ls && touch left';
  expect(await project.output(show)).toBe('twolib.txt');
  expect(await project.output(show, { commit: first })).toBe('onelib.txt');
});

test('a sparse checkout is checked whole', async () => {
  const project = await enterProject({ 'a/x': 'a', 'b/x': 'b' });
  project.git('sparse-checkout', 'set', 'a');
  expect(await project.output('cat a/x b/x')).toBe('ab');
});

test.each(['index.lock', 'index', 'setup.json'])('recovers from a crash that left a broken %s', async (name) => {
  const project = await enterProject({ 'a.txt': 'a' });
  const show = () =>
    project.output('cat a.txt node_modules/b', {}, { setup: 'mkdir node_modules; echo b > node_modules/b' });
  await show();
  writeFileSync(join(project.repo.stateDir, 'checkouts/1', name), 'half');
  expect(await show()).toBe('ab');
});

test('runs at the same time get a checkout each, and idle checkouts can be removed', async () => {
  const project = await enterProject();
  const folders = await Promise.all([project.output('pwd'), project.output('pwd')]);
  expect(folders[0]).not.toBe(folders[1]);
  expect(await project.output('pwd')).toBe(folders[0]);
  expect(await removeCheckouts(project.repo)).toHaveLength(2);
  expect(folders.filter(existsSync)).toEqual([]);
});

test.skipIf(!findProgram('python3'))("an editable install imports the commit's code, not the user's", async () => {
  const python = existsSync('/usr/bin/python3') ? '/usr/bin/python3' : findProgram('python3');
  const project = await enterProject({
    '.gitignore': '.venv',
    'pyproject.toml': '',
    'src/shop.py': 'print("committed")',
  });
  const site = `"${project.root}"/.venv/lib/python*/site-packages`;
  await project.run(
    `${python} -m venv --without-pip "${project.root}/.venv" && cd ${site} && echo "${project.root}/src" > shop.pth`,
  );
  project.write({ 'src/shop.py': 'print("edited")' });
  const show = (overlay = {}) =>
    project.output('.venv/bin/python -c "import shop"', { overlay: new Map(Object.entries(overlay)) });
  expect([await show(), await show({ 'src/shop.py': 'print("COMMITTED")' })]).toEqual(['committed', 'COMMITTED']);
});
