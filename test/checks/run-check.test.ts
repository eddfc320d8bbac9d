import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { focusCommand } from '../../src/checks/focus.ts';
import { withoutFailFast } from '../../src/checks/keep-going.ts';
import { enterProject, NODE_TEST } from './support.ts';

const passing = (name: string) => `require('node:test')(${JSON.stringify(name)}, () => {});`;

test('reads the report that the run wrote, and never a committed one (surety DEL-02)', async () => {
  const forged = '<testsuite><testcase name="forged"/></testsuite>';
  const project = await enterProject({ 'a.test.js': passing('real'), 'junit.xml': forged });
  process.env.NODE_TEST_CONTEXT = 'child-v8';
  expect((await project.run(NODE_TEST)).report).toMatchObject({
    tests: [{ name: 'real', status: 'passed' }],
    problem: null,
  });
  expect((await project.run({ ...NODE_TEST, run: 'true' })).report).toMatchObject({
    tests: [],
    problem: { kind: 'missing' },
  });
});

test('focus files and an argument vector stay text', async () => {
  const project = await enterProject(undefined, { programs: ['printf'] });
  const words = ["it's $(touch x).js", 'a b;`c`', '$& {files}'];
  const check = { run: 'false', focus: 'printf "%s\\n" "{files}"' };
  expect(await project.output(check, { focus: [...words, '--help'] })).toBe([...words, './--help'].join('\n'));
  expect(await project.output('false', { argv: ['printf', '%s\n', ...words] })).toBe(words.join('\n'));
  expect((await project.run('false', { argv: ['no-such-program'] })).exitCode).toBe(127);
});

test.each([
  ['cd web && vitest {files}', ['web/a.test.ts'], 'cd web && vitest a.test.ts'],
  ['go test {packages}', ['a/x_test.go', 'a/y_test.go', 'z_test.go'], 'go test ./a ./.'],
  ['mvn -Dtest={classes}', ['src/ATest.java', 'src/BTest.java'], 'mvn -Dtest=ATest,BTest'],
  ['gradle --tests={class}', ['src/ATest.java', 'src/BTest.kt'], 'gradle --tests=ATest --tests=BTest'],
])('fills in %s', (template, files, command) => expect(focusCommand(template, files)).toBe(command));

test.each([
  ['python -m pytest -xq --maxfail=2 tests', 'python -m pytest tests'],
  ['set -x; cd jest && npx jest --bail -c jest.config.js', 'set -x; cd jest && npx jest --bail=0 -c jest.config.js'],
  ['node "/a b/vitest.mjs" run --bail 1', 'node "/a b/vitest.mjs" --bail=0 run'],
  ['gotestsum -- -failfast ./... | grep -x ok', 'gotestsum -- ./... | grep -x ok'],
  ['./gradlew test --fail-fast', './gradlew --continue test'],
  ['npm run test:jest', 'npm run test:jest'],
])('turns fail-fast off in %s', (command, changed) => expect(withoutFailFast(command)).toBe(changed));

test('fail-fast is also turned off behind npm test', async () => {
  const project = await enterProject({
    'package.json': JSON.stringify({ scripts: { test: 'node jest.js --bail' } }),
    'jest.js': 'console.log(process.argv.slice(2).join())',
  });
  expect(await project.output('npm test --silent', { keepGoing: true })).toBe('--bail=0');
  expect(await project.output('npm test --silent')).toBe('--bail');
});

test('secrets reach neither setup nor a check unless they are named, and are then masked (surety DEL-02)', async () => {
  const project = await enterProject({ '.gitignore': '.env' });
  project.write({ '.env': 'STRIPE_SECRET="from-the-file"\n' });
  Object.assign(process.env, {
    ANTHROPIC_API_KEY: 'made-up-key',
    GH_TOKEN: 'made-up-token',
    DATABASE_URL: 'postgres://app:made-up@localhost/app',
    TEST_DB_PASSWORD: 'named-value',
    COLOUR: 'blue',
  });
  const show = 'echo "$ANTHROPIC_API_KEY$GH_TOKEN$DATABASE_URL,${#TEST_DB_PASSWORD},$TEST_DB_PASSWORD,$COLOUR"';
  const logFile = join(project.top, 'logs/check.log');
  await project.run(
    { run: `${show}; cat .env`, env: ['TEST_DB_PASSWORD'] },
    { logFile },
    { setup: show, copy: ['.env'] },
  );
  expect(readFileSync(logFile, 'utf8')).toBe(',0,,blue\n,11,[redacted],blue\nSTRIPE_SECRET="[redacted]"\n');
});

test('each run has an id of its own and a port that it can listen on', async () => {
  const project = await enterProject();
  const listen = `node -e 'net.createServer().listen(process.env.SURETY_PORT, "127.0.0.1", () => process.exit())'`;
  const ids = await Promise.all([1, 2].map(() => project.output(`${listen} && echo $SURETY_RUN_ID`)));
  expect(ids).toEqual([expect.stringMatching(/^r\w{12}$/), expect.stringMatching(/^r\w{12}$/)]);
  expect(ids[0]).not.toBe(ids[1]);
});

test.each([[[]], [['bwrap']]])(
  'before and after surround the check, however it ends (%j)',
  async (programs: string[]) => {
    const project = await enterProject(undefined, { programs });
    const hooks = { before: 'sleep 60 & echo $! > server', after: 'echo after' };
    const alive = 'kill -0 $(cat server) && echo up';
    expect(await project.run({ ...hooks, run: `${alive}; exit 3` })).toMatchObject({
      ended: 'exited',
      exitCode: 3,
      output: 'up\nafter\n',
    });
    expect(await project.run({ ...hooks, before: 'exit 4', run: 'echo ran' })).toMatchObject({
      ended: 'before_failed',
      exitCode: 4,
      output: 'after\n',
    });
    const logFile = join(project.top, 'log');
    expect((await project.run({ ...hooks, run: 'sleep 60', timeout: '200ms' }, { logFile })).ended).toBe('timed_out');
    expect(readFileSync(logFile, 'utf8')).toMatch(/after\n$/);
  },
);

test('an exclusive check never runs beside itself', async () => {
  const project = await enterProject();
  const check = { run: `mkdir "${project.top}/db" && sleep 0.1 && rm -r "${project.top}/db"`, exclusive: true };
  const runs = await Promise.all([1, 2, 3].map(() => project.run(check)));
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
});

test('an abort ends a running check and one that waits its turn', async () => {
  const project = await enterProject();
  const controller = new AbortController();
  const check = { run: `touch "${project.top}/started"; sleep 60`, exclusive: true };
  const runs = Promise.all([1, 2].map(() => project.run(check, { signal: controller.signal })));
  await vi.waitUntil(() => existsSync(join(project.top, 'started')), { timeout: 60_000 });
  controller.abort();
  expect((await runs).map(({ ended }) => ended)).toEqual(['aborted', 'aborted']);
});

test('of 200 MB of output, the start and the end are kept', async () => {
  const project = await enterProject(undefined, { programs: ['head', 'yes'] });
  const logFile = join(project.top, 'log');
  const { output } = await project.run('echo first; yes noise | head -c 200000000; echo last', { logFile });
  expect(output).toMatch(/last\n$/);
  expect(statSync(logFile).size).toBeLessThan(3_000_000);
  expect(readFileSync(logFile, 'utf8')).toMatch(/^first\n.*\[\d+ bytes of output left out\].*last\n$/s);
});
