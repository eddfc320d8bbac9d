import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findSandbox } from '../../src/checks/sandbox/sandbox.ts';
import { enterProject } from './support.ts';

const hasBubblewrap = process.platform === 'linux' && 'confine' in (await findSandbox());

function plant(folder: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: 0o755 });
  }
}

describe.skipIf(!hasBubblewrap)('under bubblewrap', () => {
  const enter = () => enterProject(undefined, { programs: ['bwrap'] });

  test('writes last only in the checkout and package caches', async () => {
    const project = await enter();
    plant(project.home, { '.npm/old': '', 'notes/old': '' });
    const scratch = `/tmp/${basename(project.top)}.scratch`;
    const elsewhere = [
      project.root,
      `${project.root}/.git`,
      project.top,
      project.home,
      `${project.home}/notes`,
      project.repo.stateDir,
    ];
    const attempts = elsewhere.map((folder) => `touch "${folder}/new" 2>/dev/null`).join('; ');

    const run = await project.run(`${attempts}; touch here ~/.npm/new ~/.cache/new ${scratch}`);

    expect(run).toMatchObject({ exitCode: 0, sandboxed: true, output: '' });
    expect([scratch, ...elsewhere.map((folder) => `${folder}/new`)].filter(existsSync)).toEqual([]);
    expect(readdirSync(join(project.home, '.npm'))).toContain('new');
  });

  test('credentials are hidden, and only setup sees the login of a registry', async () => {
    const project = await enter();
    const secrets = ['.ssh/id', '.config/gh/hosts.yml', '.claude.json', '.codex/auth.json', '.git-credentials'];
    plant(project.home, {
      ...Object.fromEntries(secrets.map((path) => [path, 'made-up'])),
      '.npmrc': 'fund=false\n_authToken=x\n',
    });
    project.git('config', 'http.extraheader', 'made-up');
    const read = `cat ${secrets.map((path) => `~/${path}`).join(' ')} "${project.root}/.git/config" 2>/dev/null; cat ~/.npmrc seen`;
    expect(await project.output(read, {}, { setup: 'grep -c _auth ~/.npmrc > seen' })).toBe('fund=false\n\n1');
  });

  test('toolchains in the home folder and in /tmp still run', async () => {
    const project = await enter();
    const script = `/tmp/${basename(project.top)}.sh`;
    onTestFinished(() => rmSync(script));
    plant('/', { [script]: 'echo file', [`${project.home}/.tools/a`]: 'echo home', [`${project.top}/b`]: 'echo temp' });
    expect(await project.output(`~/.tools/a; ${project.top}/b; sh ${script}`)).toBe('home\ntemp\nfile');
  });

  test("a check cannot see Surety's process", async () => {
    const project = await enter();
    expect(await project.output(`cat /proc/${process.pid}/comm 2>/dev/null || echo unseen`)).toBe('unseen');
  });
});

test.skipIf(process.platform !== 'linux').each([
  ['absent', /bwrap is not on the PATH/],
  ['refused', /cannot start here \(no namespaces\)/],
])('when the sandbox is %s, auto runs without it and required refuses', async (state, cause) => {
  const project = await enterProject();
  if (state === 'refused') plant(project.bin, { bwrap: '#!/bin/sh\necho no namespaces >&2; exit 1' });
  expect(await project.run('true')).toMatchObject({ exitCode: 0, sandboxed: false });
  await expect(project.run('true', {}, { sandbox: 'required' })).rejects.toThrow(cause);
});
