import { expect, test } from 'vitest';
import { explainSilentFailures } from '../../src/checks/report/silent-failures.ts';
import { failureKindOf, outcomeOf, summaryOf } from '../../src/core/proof/failure.ts';
import { failedInHook } from '../../src/core/proof/failure-place.ts';
import { wouldCompare } from '../../src/core/proof/missed-result.ts';
import { declaredTests } from '../../src/core/proof/sources/declared-tests.ts';

/** A file with one test, and a stack frame at its `☝`. */
function stoppedIn(path: string, marked: string) {
  const lines = marked.slice(0, marked.indexOf('☝')).split('\n');
  const column = path.endsWith('.py') ? ': ' : `:${(lines.at(-1)?.length ?? 0) + 1})`;
  const trace = marked.includes('☝') ? `at run (test/${path}:${lines.length}${column}` : '';
  const text = marked.replace('☝', '');
  return [declaredTests(path, text)[0], text, trace] as const;
}
const script = (body: string) => stoppedIn('a.test.js', `test('x', async () => {\n${body}\n});`);
const python = (body: string) => stoppedIn('test_a.py', `def test_x():\n    ${body}\n`);

test.each([
  ['assert.equal(\n☝read(),\n8,\n);', true],
  ['const { rows } = ☝read();\nconst [first] = rows\nexpect(first)\n  .toBe(8);', true],
  ['for (const row of ☝read()) {\n  expect(row).toBe(8);\n}', true],
  ['☝read().forEach((row) => {\n  expect(row).toBe(8);\n});', true],
  ['rows.push(☝read());\nexpect(rows).toEqual([8]);', true],
  ['const event = await next();\nassert.equal(event, 8);', true],
  ['await next();\nassert.equal(other, 8);', false],
  ['const rows = ☝read(); assert.equal(other, 8);', false],
  ["const rows = ☝read();\nassert.ok(rows);\nassert.equal(other, 'rows');", false],
  ['assert.equal(other, 8);\nif (other) {\n  ☝read();\n  assert.equal(other, 8);\n}', false],
])('a script that stops in %j was going to compare what it missed: %s', (body, expected) =>
  expect(wouldCompare(...script(body))).toBe(expected),
);

test.each([
  ['with ☝open(p) as f:\n        rows = load(f)\n    assert rows == [\n        8]', true],
  ['self.rows = ☝read()\n    self.assertEqual(self.other, 8)', false],
])('a Python test that stops in %j was going to compare what it missed: %s', (body, expected) =>
  expect(wouldCompare(...python(body))).toBe(expected),
);

test.each([
  ["beforeEach(async () => {\n  ☝expect(await make()).toBe(1);\n});\ntest('x', () => {});", true],
  ["beforeEach(() => {});\nconst same = async () => ☝expect(1).toBe(2);\ntest('x', same);", false],
  ["beforeEach(() => {});\ntest('x', () => ☝expect(1).toBe(2));", false],
])('%j failed in a hook: %s', (text, expected) => expect(failedInHook(...stoppedIn('a.test.js', text))).toBe(expected));

test.each([
  ['function', 'thrown'],
  ['string', 'expectation'],
])("Jest's refusal to order a %s is %s", (type, kind) => {
  const message = 'Error: expect(received).toBeGreaterThan(expected)';
  const detail = `${message}\n\nMatcher error: received value must be a number or bigint\n\nReceived has type:  ${type}`;
  expect(failureKindOf({ element: 'failure', type: '', message, detail }, () => false)).toBe(kind);
});

test('a silent Go test objects, unless it sums up its subtests or its panic is printed under its parent', () => {
  const outputs = { TestA: '', 'TestA/fails': '', TestB: 'panic: index out of range', 'TestB/panics': '' };
  const tests = Object.entries(outputs).map(([name, output]) => {
    const detail = `=== RUN   ${name}\n--- FAIL: ${name} (0.00s)\n${output}`;
    const failure = { element: 'failure' as const, type: '', message: 'Failed', detail };
    return { name, suites: [], className: 'shop', file: null, status: 'failed' as const, failure, seconds: 0 };
  });
  explainSilentFailures(tests);
  expect(tests.filter((each) => outcomeOf(each, () => false) === 'objected').map(({ name }) => name)).toEqual([
    'TestA/fails',
  ]);
});

test('a failure is summed up without its stack', () => {
  const detail = 'TypeError: s.trim is not a function\n    at trim (a.js:2:37)\n    at new Promise (<anonymous>)';
  const failure = { element: 'failure', type: '', message: '', detail };
  expect(summaryOf({ failure } as any)).toBe('TypeError: s.trim is not a function');
});
