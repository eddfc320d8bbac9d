import { expect, test } from 'vitest';
import { failedUnderGuard } from '../../src/core/proof/guards.ts';
import { declaredTests } from '../../src/core/proof/sources/declared-tests.ts';

/** The test fails on its last line that has the word `check`. `search` is the one new function. */
function isGuarded(file: string, body: string): boolean {
  const indented = body.replace(/^/gm, '    ');
  const text = file.endsWith('.py') ? `def test_x():\n${indented}\n` : `test('x', () => {\n${indented}\n});\n`;
  const line = text.split('\n').findLastIndex((each) => each.includes('check')) + 1;
  return failedUnderGuard(declaredTests(file, text)[0], text, `at ${file}:${line}`, new Set(['search']));
}

test.each([
  ['a.test.js', 'const { hits } = search();\nfor (const hit of hits) {\n  check(hit);\n}'],
  ['a.test.js', 'search().forEach((hit) => { check(hit); });'],
  ['a.test.js', 'const r = search();\nif (r.length > 0) check(r[0]);'],
  ['a.test.js', 'check(search().every((hit) => hit.on));'],
  ['test_a.py', 'r = search()\nfor hit in r["hits"].values():\n    n = hit.n\n    check(n)'],
  ['test_a.py', 'assert all(check(hit) for hit in search())'],
])('in %s, an empty result skips the assertion of %j', (file, body) => expect(isGuarded(file, body)).toBe(true));

test.each([
  ['a.test.js', 'for (const query of queries) check(search(query));'],
  ['a.test.js', 'const r = search();\nif (r) {\n  log(r);\n}\ncheck(r);'],
  ['a.test.js', "if (search()) throw new Error('check');"],
  ['test_a.py', 'r = search()\nassert len(r) > 0\nfor hit in r:\n    check(hit)'],
  ['test_a.py', 'check([hit.n for hit in search()])'],
])('in %s, no result skips the assertion of %j', (file, body) => expect(isGuarded(file, body)).toBe(false));
