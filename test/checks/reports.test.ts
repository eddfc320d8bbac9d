import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseGoJson } from '../../src/checks/report/go-json.ts';
import { parseJunit } from '../../src/checks/report/junit.ts';
import { clearReports, readReports } from '../../src/checks/report/read-reports.ts';
import type { TestResult } from '../../src/core/proof/test-result.ts';
import { SAMPLES } from './samples.ts';

const FIXTURES = join(import.meta.dirname, 'fixtures');

function checkoutWith(files: Record<string, string>) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'reports-')));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text.replaceAll('/checkout', dir));
  }
  return { dir, listing: new Map(Object.keys(files).map((path) => [path, ''])) };
}

const line = ({ status, flaky, file, suites, name }: TestResult) =>
  `${flaky ? 'flaky' : status} ${file} ${[...suites, name].join(' | ')}`;

async function recorded(fixture: string, sample: keyof typeof SAMPLES, folder = 'reports') {
  const reports = readdirSync(join(FIXTURES, fixture)).map((name) => [
    `${folder}/${name}`,
    readFileSync(join(FIXTURES, fixture, name), 'utf8'),
  ]);
  const checkout = checkoutWith({ ...SAMPLES[sample], ...Object.fromEntries(reports) });
  const { tests, problem } = await readReports(checkout, `${folder}/{report,TEST-*,jest-report,go-test}.*`, []);
  expect(problem).toBeNull();
  return tests;
}

const TOTALS = 'FR-001 "totals" & <more>';
const scriptLines = (file: string | null) => [
  `passed ${file} cart | ${TOTALS} | adds`,
  `failed ${file} cart | ${TOTALS} | fails`,
  `skipped ${file} cart | skipped`,
  `skipped ${file} cart | todo`,
];

test.each([
  ['20', null, 'passed'],
  ['22', null, 'skipped'],
  ['24', 'test/cart.test.mjs', 'skipped'],
])('reads node:test on Node %s', async (version, file, insideTodo) => {
  const tests = await recorded(`node-${version}`, 'node');
  expect(tests.map(line)).toEqual([
    'failed test/broken.test.mjs test/broken.test.mjs',
    ...scriptLines(file),
    `skipped ${file} expected failure`,
    `${insideTodo} ${file} unfinished | inside todo`,
    `passed ${file} parent | child`,
  ]);
  expect(tests[2].failure).toMatchObject({
    type: 'testCodeFailure',
    detail: expect.stringContaining('AssertionError'),
  });
  expect(tests[2].failure?.detail).toContain('(test/cart.test.mjs:');
});

test('reads Vitest, whose paths are relative to one package of several', async () => {
  expect((await recorded('vitest', 'vitest', 'packages/web')).map(line)).toEqual([
    'failed packages/web/test/broken.test.js test/broken.test.js',
    ...scriptLines('packages/web/test/cart.test.js'),
  ]);
});

test('reads jest-junit, which writes a todo and an expected failure as passes', async () => {
  expect((await recorded('jest-junit', 'jest-junit')).map(line)).toEqual([
    ...scriptLines('test/cart.test.js').map((text) => text.replaceAll(' | ', ' ')),
    'skipped test/cart.test.js expected failure',
    'failed test/broken.test.js test/broken.test.js',
  ]);
});

test("reads Jest's own JSON", async () => {
  expect((await recorded('jest', 'jest')).map(line)).toEqual([
    ...scriptLines('test/cart.test.js'),
    'skipped test/cart.test.js expected failure',
    'failed test/broken.test.js test/broken.test.js',
  ]);
});

test('reads pytest', async () => {
  const tests = await recorded('pytest', 'pytest');
  expect(tests.map(line)).toEqual([
    'failed tests/test_broken.py tests.test_broken',
    'failed tests/test_cart.py TestTotals | test_fails',
    'passed tests/test_cart.py TestTotals | test_adds',
    'passed tests/test_cart.py test_prices[1.5]',
    'skipped tests/test_cart.py test_skipped',
    'skipped tests/test_cart.py test_expected_failure',
    'failed tests/test_cart.py test_teardown',
  ]);
  expect(tests.flatMap(({ failure }) => failure?.element ?? [])).toEqual(['error', 'failure', 'error']);
});

const CART = 'src/test/java/shop/CartTest.java CartTest';

test('reads Surefire, with reruns', async () => {
  expect((await recorded('surefire', 'surefire')).map(line)).toEqual([
    `passed ${CART} | adds`,
    `failed ${CART} | fails`,
    `flaky ${CART} | flaky`,
    `failed ${CART} | crashes`,
    `skipped ${CART} | skipped`,
  ]);
});

test('reads Gradle, with nested classes and display names', async () => {
  expect((await recorded('gradle', 'gradle')).map(line)).toEqual([
    `passed ${CART} | Totals | FR-001 totals | rounds up`,
    `passed ${CART} | adds()`,
    `failed ${CART} | fails()`,
    `failed ${CART} | crashes()`,
    `skipped ${CART} | skipped()`,
  ]);
});

test('reads gotestsum, with a package that does not build and with reruns', async () => {
  const lines = (flaky: string) => [
    'failed null TestTotals/fails',
    'failed null TestTotals',
    `${flaky} null TestFlaky`,
    'skipped null TestSkipped',
    'passed null TestTotals/adds_up',
  ];
  const [broken, ...tests] = await recorded('gotestsum', 'go');
  expect(broken).toMatchObject({ name: 'TestMain', className: 'example.com/shop/broken', status: 'failed' });
  expect(tests.map(line)).toEqual(lines('failed'));
  expect((await recorded('gotestsum-reruns', 'go')).map(line)).toEqual(lines('flaky'));
});

test('reads `go test -json` as it does gotestsum', async () => {
  const [own, summed] = [await recorded('go-json', 'go'), await recorded('gotestsum', 'go')];
  const named = (tests: TestResult[]) => tests.map((test) => `${test.className} ${line(test)}`).sort();
  expect(named(own)).toEqual(named(summed));
  expect(own.find(({ name }) => name === 'TestMain')?.failure?.detail).toContain('undefined: absent');
});

describe('`go test -json`', () => {
  const started = '{"Action":"run","Package":"p","Test":"TestA"}\n';

  test('fails a test that its package did not outlive, and a package that an older Go did not build', () => {
    const cases = parseGoJson(`${started}{"Action":"fail","Package":"p"}\nFAIL\tq [build failed]\n`);
    expect(cases).toMatchObject([
      { name: 'TestA', status: 'failed' },
      { name: 'TestMain', className: 'q', status: 'failed' },
    ]);
  });

  test.each([`${started}{"Action":"pass","Package":"p","Test":"TestA"}\n`, `${started}{"Act`, 'ok p 0.1s\n'])(
    'is no report when it is %j',
    (text) => expect(parseGoJson(text)).toBeNull(),
  );
});

test('reads cargo-nextest, with retries', async () => {
  expect((await recorded('nextest', 'nextest')).map(line)).toEqual([
    'passed tests/cart.rs totals | adds',
    'flaky tests/cart.rs flaky',
    'failed tests/cart.rs totals | fails',
  ]);
});

test('no beginning of a report passes for a whole one', async () => {
  const whole = readFileSync(join(FIXTURES, 'surefire/TEST-shop.CartTest.xml'), 'utf8').trimEnd();
  for (let length = 0; length < whole.length; length += 7)
    expect(await parseJunit([whole.slice(0, length)])).toBeNull();
  expect(await parseJunit([`\ufeff${whole.replaceAll('\n', '\r\n')}`])).toHaveLength(5);
});

const suite = (body: string) => `<testsuite>${body}</testsuite>`;

test.each([
  ['missing', {}],
  ['empty', { 'a.xml': '' }],
  ['empty', { 'a.xml': '<testsuites/>' }],
  ['cut_off', { 'a.xml': 'All tests passed' }],
  ['cut_off', { 'a.xml': suite('<testcase name="a"/>'), 'b.xml': '<testsuite><testcase name="b"/>' }],
])('a report is %s with %j', async (kind, files) => {
  expect((await readReports(checkoutWith(files), '*.xml', [])).problem?.kind).toBe(kind);
});

test('two tests of one name stay two, so a pass cannot hide a failure', async () => {
  const cases = '<testcase name="a" classname="test"><failure/></testcase><testcase name="a" classname="test"/>';
  const { tests } = await readReports(checkoutWith({ 'a.xml': suite(cases) }), 'a.xml', []);
  expect(tests.map(({ status }) => status)).toEqual(['failed', 'passed']);
});

test('a huge failure is shortened, secrets are masked, and entities are not expanded', async () => {
  const long = 'x'.repeat(1_000_000);
  const failure = `<failure message="hunter2hunter2 &file; ${long}">first${long}last</failure>`;
  const xml = `<!DOCTYPE a [<!ENTITY file SYSTEM "other.txt">]>${suite(`<testcase name="a">${failure}</testcase>`)}`;
  const { tests } = await readReports(checkoutWith({ 'a.xml': xml }), 'a.xml', ['hunter2hunter2']);
  expect(tests[0].failure?.message).toMatch(/^\[redacted\] &file; x{1,16000}$/);
  expect(tests[0].failure?.detail).toMatch(/^firstx{1,8000}\n…\nx{1,8000}last$/);
});

test('a report is never read or removed through a link', async () => {
  const outside = checkoutWith({ 'a.xml': suite('<testcase name="a"/>') });
  const checkout = checkoutWith({});
  symlinkSync(outside.dir, join(checkout.dir, 'out'));
  expect((await readReports(checkout, 'out/*.xml', [])).problem?.kind).toBe('missing');
  clearReports(checkout.dir, 'out/*.xml');
  clearReports(checkout.dir, 'out/a.xml');
  expect(readdirSync(outside.dir)).toEqual(['a.xml']);
  for (const path of ['../a.xml', '../root/a.xml', 'out/../../root/a.xml'])
    expect(() => clearReports(checkout.dir, path)).toThrow(/outside the repository/);
});
