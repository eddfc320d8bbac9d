import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { parseConfig } from '../../src/core/config/config.ts';
import { findProgram } from '../../src/process/find-program.ts';
import { doctor } from '../../src/runtime/operations/doctor.ts';
import { init } from '../../src/runtime/operations/init.ts';
import { enterProject } from '../checks/support.ts';

const FILES = {
  'package.json': JSON.stringify({ scripts: { test: 'node --test' } }),
  'test/a.test.js': "require('node:test')('adds', () => {});",
};

/** Stand-ins that leave a mark if they are ever started. */
function install(project: { bin: string; root: string }, ...programs: string[]) {
  for (const name of programs)
    writeFileSync(join(project.bin, name), `touch "${project.root}/started"`, { mode: 0o755 });
}

test('init writes a config that enforces proof, tries it, and adds nothing else to commit (surety DEL-01)', async () => {
  const project = await enterProject(FILES);
  install(project, 'codex');
  const ask = vi.fn();

  const result = await init({ cwd: join(project.root, 'test'), ask });

  expect(result).toMatchObject({ written: true, agent: 'codex', works: true, notes: [] });
  expect(result.trials[0].detail).toMatch(/^1 test passed/);
  expect(parseConfig(project.read('surety.yaml')).planning.spec_traceability).toMatchObject({
    mode: 'enforce',
    evidence: 'proof',
    auto_promote: true,
    block_on_verification_missing: true,
  });
  expect(project.git('status', '--short', '--ignored')).toBe('?? surety.yaml\n!! .surety/');
  expect(ask).not.toHaveBeenCalled();
});

test('init names the tests that fail, uncommitted ones too', async () => {
  const project = await enterProject(FILES);
  project.write({ 'test/b.test.js': "require('node:test')('rounds', () => { throw new Error('off by one'); });" });
  expect(await init({ cwd: project.root })).toMatchObject({
    works: false,
    trials: [{ ok: false, detail: '1 of 2 tests failed in a clean checkout: rounds.\nError: off by one' }],
  });
});

test.skipIf(!findProgram('pytest-3'))(
  'init tests a Python package in src/, and names an import that fails',
  async () => {
    const project = await enterProject(
      {
        'pyproject.toml': '',
        'src/shop/__init__.py': '',
        'tests/test_shop.py': 'import shop\ndef test_loads(): assert shop\n',
      },
      { programs: ['pytest-3'] },
    );
    expect(await init({ cwd: project.root })).toMatchObject({ works: true });
    project.write({ 'tests/test_tax.py': 'import taxes\n' });
    expect((await init({ cwd: project.root })).trials[0].detail).toContain("No module named 'taxes'");
  },
);

test('init asks for what it cannot tell, and an answer stays text', async () => {
  const project = await enterProject();
  install(project, 'claude', 'codex');
  const command = 'make test # all: "of them"';
  const ask = vi.fn().mockResolvedValueOnce('codex').mockResolvedValueOnce(command);
  expect(await init({ cwd: project.root, ask, check: false })).toMatchObject({
    agent: 'codex',
    checks: { test: { run: command } },
    evidence: 'paths',
    works: null,
  });
});

test('init keeps a config unless it is forced', async () => {
  const project = await enterProject({ ...FILES, 'surety.yaml': 'sandbox: off\n' });
  expect(await init({ cwd: project.root })).toMatchObject({ written: false, checks: {} });
  expect(project.read('surety.yaml')).toBe('sandbox: off\n');
  expect(await init({ cwd: project.root, force: true, check: false })).toMatchObject({ written: true, agent: null });
});

test('init refuses a folder that is no repository, and one with no commits', async () => {
  const project = await enterProject(FILES);
  await expect(init({ cwd: project.home })).rejects.toMatchObject({ code: 'NOT_A_REPOSITORY' });
  project.git('update-ref', '-d', 'HEAD');
  await expect(init({ cwd: project.root })).rejects.toMatchObject({ code: 'NO_COMMITS' });
  expect(project.has('surety.yaml')).toBe(false);
});

test.each([
  ['agent: { executor: command, run: node agent.js }\nchecks: { test: { run: "true" } }', []],
  [null, ['config']],
  ['chekcs: {}', ['config']],
  ['checks: { test: { run: "true" } }\nplanning: { spec_traceability: { evidence: proof } }', ['config']],
  ['roles: { review: codex }\nchecks: { test: { run: "true" } }', ['agent codex']],
  ['sandbox: required\nchecks: { test: { run: "true" } }', ['sandbox']],
  ['setup: "false"\nchecks: { test: { run: "true" } }', ['setup']],
  ['checks: { test: { run: "true", report: junit.xml }, lint: { run: "false" } }', ['check test', 'check lint']],
])('doctor, given %j, faults %j and says what to do', async (config, names) => {
  const project = await enterProject(config ? { 'surety.yaml': config } : undefined);
  const faults = (await doctor({ cwd: project.root })).filter(({ ok }) => !ok);
  expect(faults).toEqual(
    names.map((name) => ({ name, ok: false, detail: expect.any(String), next_step: expect.any(String) })),
  );
});

test('doctor outside a repository reports that', async () => {
  const project = await enterProject();
  expect(await doctor({ cwd: project.home })).toMatchObject([{ name: 'git', ok: false }]);
});
