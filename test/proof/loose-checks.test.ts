import { expect, test } from 'vitest';
import { declaredTests } from '../../src/core/proof/sources/declared-tests.ts';
import { checksOnlyKeys, onlyRulesOut } from '../../src/core/proof/sources/loose-checks.ts';

const SOURCES = {
  js: (body) => ['a.test.js', `test('x', () => { ${body} });`],
  py: (body) => ['test_a.py', `def test_x():\n    ${body}`],
  go: (body) => ['a_test.go', `func TestX(t *testing.T) {\n${body}\n}`],
  java: (body) => ['ATest.java', `class ATest { @Test void x() { ${body} } }`],
};

function strengthOf(language, body) {
  const [declaration] = declaredTests(...SOURCES[language](body));
  if (onlyRulesOut(declaration)) return 'what it is not';
  return checksOnlyKeys(declaration) ? 'keys' : 'more';
}

test.each([
  ['js', 'expect(res.status).not.toBe(404);', 'what it is not'],
  ['js', "assert.notEqual(res.status, 404, 'routed'); assert.ok(res.status !== 500);", 'what it is not'],
  ['js', 'assert.notEqual(res.status, 404, JSON.stringify(await res.json()));', 'what it is not'],
  ['js', 'expect(res.status, res.text).not.toBe(404);', 'what it is not'],
  ['js', 'expect([200, 404]).toContain(res.status); expect(res.body).toBeDefined();', 'what it is not'],
  ['js', 'assert.ok([201, 400].includes(res.status));', 'what it is not'],
  ['py', 'assert r.status_code != 404', 'what it is not'],
  ['py', 'assert r.status_code not in (404, 405)', 'what it is not'],
  ['py', 'assert r.status_code in (200, 404), r.text', 'what it is not'],
  ['py', 'self.assertNotEqual(r.status_code, status.HTTP_404_NOT_FOUND)', 'what it is not'],
  ['go', 'if err != nil {\nt.Fatal(err)\n}\nif r.Code == http.StatusNotFound {\nt.Errorf("lost")\n}', 'what it is not'],
  ['go', 'require.NoError(t, err)\nassert.NotEqual(t, 404, r.Code)', 'what it is not'],
  ['java', 'assertNotEquals(404, r.statusCode());', 'what it is not'],
  ['js', 'expect(res.status).toBeGreaterThanOrEqual(200); expect(res.status).toBeLessThan(500);', 'what it is not'],
  ['js', 'assert.ok(r.status === 200 || r.status === 404);', 'what it is not'],
  ['js', "assert.ok(\n[200, 404].includes(r.status),\n'routed',\n);", 'what it is not'],
  ['js', 'expect(r.status).toBeOneOf([200, 404]); expect(r.body).toBeTruthy();', 'what it is not'],
  ['js', "assert.ok(get('/a').status < 500);", 'what it is not'],
  ['py', 'assert 200 <= r["status"] < 500', 'what it is not'],
  ['go', 'if got := Route("/a"); got != 200 && got != 404 {\nt.Fatal(got)\n}', 'what it is not'],
  ['go', 'if rec.Code >= 500 {\nt.Fatal(rec.Code)\n}', 'what it is not'],
  ['js', 'expect(elapsed).toBeLessThan(500);', 'more'],
  ['js', 'expect(res.status).toBeGreaterThanOrEqual(400); expect(res.status).toBeLessThan(500);', 'more'],
  ['js', 'expect(res.status).toBeGreaterThanOrEqual(200); expect(res.status).toBeLessThan(300);', 'more'],
  ['js', 'assert.ok(r.status === 200 || r.status === 204);', 'more'],
  ['py', 'assert 400 <= r.status_code < 500', 'more'],
  ['js', "expect(res.status).not.toBe(404); expect(res.body.name).toBe('Ada');", 'more'],
  ['js', 'expect(run.status).not.toBe(0);', 'more'],
  ['js', 'expect(stored).not.toBe(password);', 'more'],
  ['js', 'expect([200, 201]).toContain(res.status);', 'more'],
  ['py', 'assert r.status_code in (401, 403)', 'more'],
  ['py', 'assert r.status_code != 404 and r.json() == []', 'more'],
  ['go', 'if r.Code != http.StatusOK {\nt.Fatal(r.Code)\n}', 'more'],
  ['js', "expect(Object.keys(r).sort()).toEqual([\n'a',\n'b',\n]);", 'keys'],
  ['js', "assert.deepEqual(Object.keys(quote(1)), ['a']);", 'keys'],
  ['py', 'assert isinstance(r, dict)\n    assert set(r) == {"a", "b"}', 'keys'],
  ['py', 'assert {"a"} <= r.keys()', 'keys'],
  ['py', 'self.assertEqual(sorted(r.keys()), ["a"])', 'keys'],
  ['js', "assert.ok(r); const keys = Object.keys(r); assert.deepEqual(keys, ['a']);", 'keys'],
  ['js', "assert.ok(Object.hasOwn(r, 'a')); expect(Object.keys(r).length).toBe(2);", 'keys'],
  ['py', 'assert {"a", "b"}.issubset(quote(1))', 'keys'],
  ['js', "expect(Object.keys(r)).toEqual(['a']); expect(r.a).toBe(1);", 'more'],
  ['py', 'assert set(r) == {"a"}\n    assert r["a"] == 1', 'more'],
])('in %s, %j checks %s', (language, body, expected) => expect(strengthOf(language, body)).toBe(expected));
