import { expect, test } from 'vitest';
import { declaredTests } from '../../src/core/proof/sources/declared-tests.ts';
import { withPlainNames } from '../../src/core/proof/sources/plain-names.ts';
import { withoutSiblings } from '../../src/core/proof/sources/subtests.ts';
import { checksOnlyPresence, checksOnlyTypes } from '../../src/core/proof/sources/weak-checks.ts';

function strengthOf(body: string): string {
  const [written] = body.startsWith('assert ')
    ? declaredTests('test_a.py', `def test_x():\n    ${body}`)
    : declaredTests('a.test.js', `test('x', () => { ${body} });`);
  const declaration = withPlainNames(written, (name) => name === 'checkout');
  if (checksOnlyTypes(declaration, 'built_in')) return 'types';
  if (checksOnlyTypes(declaration, 'any')) return 'a class';
  return checksOnlyPresence(declaration) ? 'presence' : 'more';
}

test.each([
  ['expect(r).toEqual({ a: expect.any(Number), b: { c: expect.anything() } });', 'types'],
  ['expect(r).toEqual(expect.objectContaining({\n a: expect.any(String),\n }));', 'types'],
  ['expect(Array.isArray(r)).toBe(true); expect(r.length).toBeGreaterThan(0);', 'types'],
  ["assert.equal(typeof r, 'number', 'got ' + String(r));", 'types'],
  ["expect(r, 'the total').toBeTypeOf('number');", 'types'],
  ["const r = checkout(1); expect(typeof r).toBe('number');", 'types'],
  ['const {errors}=f(1); expect(Array.isArray(errors)).toBe(true);', 'types'],
  ["const r = f(1); expect(typeof r).toBe('number'); checkTotal(r);", 'more'],
  ["const verify = rule(); verify(r); expect(typeof r).toBe('number');", 'more'],
  ['const { assert } = t; assert.ok(Array.isArray(r)); assert.deepEqual(r, [1]);', 'more'],
  ["assert.ok(Array.isArray(r), 'array :('); assert.deepEqual(r, [2], 'pair :)');", 'more'],
  ['assert all(isinstance(x, str) for x in r)', 'types'],
  ['assert isinstance(r, Report)\n    assert r.id is not None', 'a class'],
  ['expect(r.total).toBeGreaterThan(0);', 'presence'],
  ['assert len(r) > 0', 'presence'],
  ['expect(r).toEqual({ a: expect.any(Number), b: 1 });', 'more'],
  ['expect(r).toEqual({ a: expect.any(Number), b });', 'more'],
  ['expect(r).toEqual({});', 'more'],
  ["expect(r).toHaveProperty('a', 1);", 'more'],
  ["expect(r).not.toHaveProperty('password');", 'more'],
  ["expect(typeof r.n).toBe('number'); expect(r.ok).toBeTruthy();", 'more'],
  ['expect(r.error).toBeInstanceOf(LimitError);', 'more'],
  ["assert.ok(typeof r === 'string' && r.length > 0);", 'types'],
  ["assert.ok(r === null || typeof r === 'number');", 'types'],
  ['assert isinstance(r, dict) and "rows" in r\n    assert r["n"] >= 0', 'types'],
  ['assert isinstance(r, str)\n    assert r', 'types'],
  ['assert isinstance(r, bool)\n    assert r', 'more'],
  ['assert isinstance(r, str) and "Hello" in r', 'more'],
  ['assert isinstance(r.n, int)\n    assert "Hello" in r.text', 'more'],
  ["assert.ok(typeof r === 'number' && r > 5);", 'more'],
  ['assert len(r) > 0.5', 'more'],
  ['assert r is not None and r.n == 1', 'more'],
  ['assert isinstance(r, int) == False', 'more'],
])('%s checks %s', (body, expected) => expect(strengthOf(body)).toBe(expected));

test('a Go subtest is read without its siblings, and with its own subtests', () => {
  const text = `func TestA(t *testing.T) {
    t.Run("first one", func(t *testing.T) { t.Run("inner", mine) })
    t.Run("second", theirs)
  }`;
  const { body } = withoutSiblings(declaredTests('a_test.go', text)[0], 'TestA/first_one');
  expect(body.match(/mine|theirs/g)).toEqual(['mine']);
});
