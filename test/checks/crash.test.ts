import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { identify } from '../../src/process/identity.ts';
import { readText } from '../../src/store/files.ts';
import { PACKAGE_ROOT } from '../support/project.ts';
import { enterProject } from './support.ts';

const TSX = pathToFileURL(join(PACKAGE_ROOT, 'node_modules/tsx/dist/loader.mjs')).href;

/** Starts a process that runs checks, and returns the way to kill it. */
async function startChecking({ root, env }: { root: string; env: NodeJS.ProcessEnv }, ...commits: string[]) {
  const argv = ['--import', TSX, join(import.meta.dirname, 'driver.ts'), ...commits];
  const child = spawn(process.execPath, argv, { cwd: root, env, stdio: ['ignore', 'pipe', 'inherit'] });
  await once(child.stdout, 'data');
  return () => {
    expect(child.kill('SIGKILL')).toBe(true);
    return once(child, 'exit');
  };
}

test('a check that outlived its Surety is ended before the checkout is used again', async () => {
  const project = await enterProject();
  const pidFile = join(project.top, 'pid');
  const commit = project.commit({ 'surety.yaml': `checks: { test: { run: "echo $$ > ${pidFile}; exec sleep 600" } }` });
  const kill = await startChecking(project, commit);
  const orphan = Number(await vi.waitUntil(() => readText(pidFile), { timeout: 60_000 }));
  await kill();
  expect(identify(orphan)).not.toBeNull();
  await project.run('true');
  expect(identify(orphan)).toBeNull();
});

test('after a kill at any instant, the next run sees exactly its commit', async () => {
  const setup = 'mkdir node_modules dist && cp package.json node_modules && cat src/* > dist/all';
  const version = (mark: string) => ({
    'package.json': mark,
    ...Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`src/${index}`, mark])),
  });
  const config = JSON.stringify({ setup, checks: { test: { run: 'touch left; echo spoiled > src/1' } } });
  const project = await enterProject({ 'surety.yaml': config });
  const commits = [project.commit(version('a')), project.commit(version('b'))];

  for (const delay of fc.sample(fc.nat(300), { seed: 1, numRuns: 4 })) {
    const kill = await startChecking(project, ...commits);
    await sleep(delay);
    await kill();
    const seen = await project.output('cat node_modules/* dist/all src/*; ls', {}, { setup });
    expect(seen).toBe(`${'b'.repeat(401)}dist\nnode_modules\npackage.json\nsrc\nsurety.yaml`);
  }
});
