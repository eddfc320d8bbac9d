import { expect, test } from 'vitest';
import { hollowChange } from '../../src/hollow/hollow.ts';
import { isCheck } from '../../src/hollow/result-type.ts';

const hollowed = (path: string, after: string) => hollowChange([{ path, before: null, after }]);

test.each([
  ['a.js', "export const save = () => { throw new Error('not yet implemented'); };"],
  ['a.ts', 'export function save(n: number) {\n  // TODO: write it\n  return { ok: true, rows: [] };\n}'],
  ['a.py', 'def save(n):\n    # FIXME\n    return {"total": 0}\n'],
  ['a.go', 'package a\n\nfunc save() error { return errors.New("not implemented") }\n'],
  ['A.java', 'class A { int save() { throw new UnsupportedOperationException("Not implemented"); } }'],
])('a stub in %s is left as it is', async (path, source) => {
  const { functions, hollow } = await hollowed(path, source);
  expect([...functions.stubs]).toEqual(['save']);
  expect(hollow.get(path)).toBe(source);
});

test.each([
  'function save() { return []; }',
  "function save() { return 'TODO'; }",
  "function save(id) { throw new Error('No TODO has the id ' + id); }",
  'function save() {\n  // TODO: make it a setting\n  return 5;\n}',
  'function save(n) {\n  // TODO: cache it\n  return store(n);\n}',
])('%j is no stub', async (source) => {
  expect([...(await hollowed('a.js', source)).functions.added]).toEqual(['save']);
});

test('a name says that a function checks something only by its whole words', () => {
  const checks = ['validateUser', 'Authorize', 'require_auth', 'checkInput', 'CheckOutput'];
  expect([...checks, 'invalidate', 'SaveAuthor', 'checkout', 'CheckIn'].filter(isCheck)).toEqual(checks);
});
