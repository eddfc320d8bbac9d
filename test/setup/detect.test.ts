import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { detectedConfig, detectProject } from '../../src/checks/detect/detect-project.ts';
import { SAMPLES } from '../checks/samples.ts';
import { enterProject } from '../checks/support.ts';
import { type Files, PACKAGE_ROOT } from '../support/project.ts';

const script = (test: string, more: object = {}) => ({
  'package.json': JSON.stringify({ scripts: { test }, ...more }),
});
const VITEST = 'npx --no-install vitest run --reporter=default --reporter=junit --outputFile=junit.xml';
const withVitest = { devDependencies: { vitest: '*' } };

test.each<[string, Files, object]>([
  [
    "node:test keeps the script's options, and focus drops its paths",
    script('TZ=UTC node --import tsx --test --test-concurrency 1 "test/**/*.ts"'),
    {
      setup: null,
      checks: {
        test: {
          run: expect.stringMatching(
            /^TZ=UTC node --import tsx --test --test-reporter.*=junit\.xml .* "test\/\*\*\/\*\.ts"$/,
          ),
          focus: expect.stringMatching(/=junit\.xml --test-concurrency 1 \{files\}$/),
        },
      },
    },
  ],
  ['node:test with no manifest', { 'a.test.mjs': "import 'node:test'" }, { runners: ['node:test'] }],
  [
    'scripts that call scripts, with the linter as a check of its own',
    {
      'package.json': JSON.stringify({
        scripts: { pretest: 'tsc', test: 'npm run lint && npm run unit', lint: 'eslint .', unit: 'vitest --watch' },
        ...withVitest,
      }),
      'pnpm-lock.yaml': '',
    },
    {
      setup: 'pnpm install --frozen-lockfile',
      checks: {
        test: { run: `npx --no-install tsc && ${VITEST}` },
        lint: { run: 'npx --no-install eslint .', level: 'static' },
      },
    },
  ],
  [
    'Yarn',
    { ...script('jest', withVitest), '.yarnrc.yml': '', 'yarn.lock': '' },
    { setup: 'yarn install --immutable', runners: ['Jest'] },
  ],
  [
    'an unknown runner',
    script('ava'),
    { checks: { test: { run: 'npm test' } }, advice: [expect.stringContaining('JUnit')] },
  ],
  [
    'a script that runs one node:test file',
    { ...script('node all.js'), 'all.js': "require('node:test')" },
    { runners: ['node:test'] },
  ],
  ['a quoted variable', script('A="b c" vitest'), { checks: { test: { run: `A="b c" ${VITEST}` } } }],
  ['no Python project in a stray script', { ...script('vitest'), 'tools/test_print.py': '' }, { runners: ['Vitest'] }],
  ['the placeholder of npm init', script('echo "Error: no test specified" && exit 1'), { runners: [] }],
  [
    'a monorepo of two languages',
    {
      ...SAMPLES.vitest,
      'package-lock.json': '',
      'my api/pyproject.toml': '',
      'my api/uv.lock': '',
      'my api/test_a.py': '',
    },
    {
      setup: "npm ci && (cd 'my api' && uv sync --frozen)",
      checks: {
        'test-packages-web': { run: `cd packages/web && ${VITEST}`, report: 'packages/web/junit.xml' },
        'test-my-api': { focus: "cd 'my api' && uv run python -m pytest --junitxml=junit.xml {files}" },
      },
    },
  ],
  ['Poetry', { ...SAMPLES.pytest, 'poetry.lock': '' }, { setup: 'poetry install --no-interaction' }],
  [
    'pip, when pytest is not installed',
    { 'requirements.txt': '', 'test_a.py': '' },
    { setup: 'python3 -m venv .venv && .venv/bin/pip install -r requirements.txt pytest' },
  ],
  [
    'Maven, with its modules',
    { 'pom.xml': '', mvnw: '', 'a/pom.xml': '' },
    { checks: { test: { run: './mvnw --batch-mode test' } } },
  ],
  ['Gradle', SAMPLES.gradle, { checks: { test: { focus: 'gradle --no-daemon test --tests={class}' } } }],
  ['Go without gotestsum', SAMPLES.go, { checks: { test: { report: 'go-test.jsonl' } }, advice: [] }],
  ['Cargo without nextest', SAMPLES.nextest, { runners: ['Cargo'], advice: [expect.stringContaining('nextest')] }],
  ['nothing in examples', { 'examples/go.mod': '', 'package.json': '{ broken' }, { runners: [] }],
])('detects %s', async (_, files, expected) => {
  const project = await enterProject(files);
  expect(detectProject(project.root)).toMatchObject(expected);
});

test('with no config, evidence is proof where there is a report, and nothing blocks', async () => {
  const project = await enterProject(SAMPLES.nextest);
  const policy = () => detectedConfig(project.root).planning.spec_traceability;
  expect(policy()).toMatchObject({ mode: 'report_only', evidence: 'paths' });
  writeFileSync(join(project.bin, 'cargo-nextest'), '', { mode: 0o755 });
  expect(policy()).toMatchObject({ mode: 'report_only', evidence: 'proof' });
});

test("the detected Vitest command runs one file of a package, on the user's dependencies", async () => {
  const project = await enterProject(
    { ...SAMPLES.vitest, 'package-lock.json': '', '.gitignore': 'node_modules' },
    { programs: ['bwrap'] },
  );
  symlinkSync(join(PACKAGE_ROOT, 'node_modules'), join(project.root, 'node_modules'));
  const { setup, checks } = detectedConfig(project.root);
  expect(setup).toBeUndefined();

  const file = 'packages/web/test/cart.test.js';
  const overlay = new Map([[file, `${project.read(file)}test.fails('known bug', () => expect(1).toBe(2));`]]);
  const { report } = await project.run('false', { check: checks.test, focus: [file], overlay, keepGoing: true });

  expect(report?.tests.map((result) => [result.file, result.status])).toEqual(
    ['passed', 'failed', 'skipped', 'skipped', 'skipped'].map((status) => [file, status]),
  );
});
