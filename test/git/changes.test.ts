import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { changesBetween } from '../../src/git/changes.ts';
import { readFiles } from '../../src/git/objects.ts';
import { openRepository } from '../../src/git/repository.ts';
import { snapshotWorkingTree } from '../../src/git/snapshot.ts';
import { createProject, enterEnvironment, type Files } from '../support/project.ts';

async function open(files: Files) {
  const project = createProject(files);
  onTestFinished(enterEnvironment(project));
  return { project, repo: await openRepository(project.root), base: project.git('rev-parse', 'HEAD') };
}

test('a path is touched only when more than blank lines and line ends change', async () => {
  const two = 'one\ntwo\n';
  const moved = 'a file that is only moved\n';
  const { project, repo, base } = await open({ blank: two, crlf: two, edit: two, gone: 'x', mode: two, old: moved });
  chmodSync(join(project.root, 'mode'), 0o755);
  const head = project.commit({
    blank: '\none\n  \n\ntwo',
    crlf: 'one\r\ntwo\r\n',
    edit: 'one\n  two\n',
    empty: '\n\n',
    gone: null,
    old: null,
    'né w': moved,
    picture: '\0\n',
  });

  expect(await changesBetween(repo, base, head)).toEqual([
    { path: 'blank', status: 'modified', touched: false },
    { path: 'crlf', status: 'modified', touched: false },
    { path: 'edit', status: 'modified', touched: true },
    { path: 'empty', status: 'added', touched: false },
    { path: 'gone', status: 'deleted', touched: true },
    { path: 'mode', status: 'modified', touched: true },
    { path: 'old', status: 'deleted', touched: true },
    { path: 'né w', status: 'added', renamedFrom: 'old', touched: true },
    { path: 'picture', status: 'added', touched: true },
  ]);
});

test('a snapshot holds uncommitted work and leaves the index and refs alone', async () => {
  const { project, repo, base } = await open({ kept: 'old\n', '.gitignore': 'secret\n' });
  expect(await snapshotWorkingTree(repo, base)).toBe(base);

  project.write({ kept: 'new\n', untracked: 'u\n', secret: 's\n' });
  const index = readFileSync(join(repo.gitDir, 'index'));
  const commit = await snapshotWorkingTree(repo, base);

  const paths = ['kept', 'secret', 'no\nsuch file', 'untracked'];
  expect(
    await readFiles(
      repo,
      paths.map((path) => ({ commit, path })),
    ),
  ).toEqual(['new\n', null, null, 'u\n']);
  expect(readFileSync(join(repo.gitDir, 'index'))).toEqual(index);
  expect(project.git('rev-parse', 'HEAD')).toBe(base);
  expect(await snapshotWorkingTree(repo, base)).toBe(commit);
});
