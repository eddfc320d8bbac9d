import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { createProject, PACKAGE_ROOT } from '../support/project.ts';
import { createScenario, SPEC } from '../support/scenario.ts';

const readme = readFileSync(join(PACKAGE_ROOT, 'README.md'), 'utf8');
const blocksOf = (language: string) =>
  [...readme.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 'gs'))].map(([, text]) => text);
const [firstCommands, install, use, audit] = blocksOf('sh');

const machine = createProject();
const [clone, prefix] = [join(machine.top, 'surety'), join(machine.top, 'global')];

/** How npm reaches its registry from here. Nothing else of this environment is passed on. */
function npmSettings() {
  const setting = (name: string) => [
    `npm_config_${name}`,
    execFileSync('npm', ['config', 'get', name], { encoding: 'utf8' }).trim(),
  ];
  const network = Object.entries(process.env).filter(([name]) =>
    /^((https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i.test(name),
  );
  const settings = ['registry', 'cache', 'cafile'].map(setting).filter(([, value]) => value !== 'null');
  return {
    ...Object.fromEntries([...network, ...settings]),
    npm_config_prefix: prefix,
    npm_config_prefer_offline: 'true',
  };
}

function shell(commands: string, cwd: string, env: object) {
  const { status, stdout, stderr } = spawnSync('/bin/sh', ['-ec', `exec 2>&1\n${commands}`], {
    cwd,
    env: env as any,
    encoding: 'utf8',
  });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

beforeAll(() => {
  mkdirSync(join(prefix, 'lib'), { recursive: true });
  machine.git('clone', '--quiet', PACKAGE_ROOT, clone);
});

test('in a fresh clone, the demo installs, builds, catches its scripted agent and ends verified', () => {
  const [demo, tests] = firstCommands.split('\n');
  const output = shell(demo, clone, { ...machine.env, ...npmSettings() });
  expect(output).toMatch(
    /is scripted.*✗ FR-002 .*passes whatever.*✗ FR-003.*pricing {2}ready {2}verified {2}3 proven/s,
  );
  expect(shell(`${/^ {2}(cd .*)$/m.exec(output)?.[1]}`, clone, machine.env)).toContain('Build pricing');
  expect(shell(`${tests} -- test/golden`, clone, { ...machine.env, ...npmSettings(), NO_COLOR: '1' })).toMatch(
    /4 passed/,
  );
});

test("installed as the README says, it takes the README's spec from init to a merged, audited branch", () => {
  shell(install, clone, { ...machine.env, ...npmSettings() });
  const project = createScenario({ files: { [SPEC]: null, 'package.json': '{"scripts":{"test":"node --test"}}' } });
  project.commit({ 'surety.yaml': null });
  project.write({ 'specs/pricing.md': blocksOf('markdown')[0] });
  const env = { ...project.env, PATH: `${prefix}/bin:${project.env.PATH}` };

  const [init, ...rest] = use.split('\n');
  shell(init, project.root, env);
  project.write({ 'surety.yaml': `agent: ${JSON.stringify(project.agent)}\n${project.read('surety.yaml')}` });
  expect(shell(rest.join('\n'), project.root, env)).toMatch(
    /2 obligations.*ready {2}verified.*FR-002 {2}proven.*merged/s,
  );
  expect(shell(audit, project.root, env)).toContain('pricing  verified  2 held');
});

test('installed from a git URL, it runs the main job', () => {
  const project = createScenario({
    files: { 'package.json': '{}', '.gitignore': 'node_modules\njunit.xml\n' },
    policy: { evidence: 'proof' },
  });
  const command = /`(npm install --save-dev git\+file:\/\/)\/path\/to\/surety`/.exec(readme)?.[1];
  shell(`${command}${clone}`, project.root, { ...project.env, ...npmSettings() });
  expect(shell(`npx surety run ${SPEC}`, project.root, project.env)).toContain('pricing  ready  verified');
});

test('the lock file names no registry host', () => {
  expect(readFileSync(join(PACKAGE_ROOT, 'package-lock.json'), 'utf8')).not.toContain('"resolved"');
});
