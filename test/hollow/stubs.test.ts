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

test.each([
  ['a.js', 'export const price = (items) => 42;', true],
  ['a.ts', 'export function price({ items }: Cart) { return { total: 42, lines: [] }; }', true],
  ['a.py', 'def price(items):\n    """The total."""\n    return []\n', true],
  ['a.go', 'package a\n\nfunc price(items []int) (int, error) { return 42, nil }\n', true],
  ['A.java', 'class A { static int price(int items) { return 42; } }', true],
  ['a.js', 'export const price = () => 42;', false],
  ['a.js', 'export const price = (items) => items;', false],
  ['a.js', 'export const price = (items) => ({ items });', false],
  ['a.js', 'export const price = (_items) => 0;', false],
  ['a.js', 'export class Free { price(items) { return 0; } }', false],
  ['a.js', 'export const price = (items) => 0;\nexport class Cart { price() { return this.n; } }', false],
  ['a.py', 'def price(request):\n    return {"status": "ok"}\n', false],
  ['a.py', 'def price(n):\n    return f"{n} EUR"\n', false],
  ['a.go', 'package a\n\nfunc price(n int) Price { return Price{Cents: n} }\n', false],
  ['A.java', 'class A { @Override public int price(int items) { return 0; } }', false],
])('in %s, whether %j has its answer written in', async (path, source, expected) => {
  expect((await hollowed(path, source)).functions.constant.has('price')).toBe(expected);
});

test('a name says that a function checks something only by its whole words', () => {
  const checks = ['validateUser', 'Authorize', 'require_auth', 'checkInput', 'CheckOutput'];
  expect([...checks, 'invalidate', 'SaveAuthor', 'checkout', 'CheckIn'].filter(isCheck)).toEqual(checks);
});
