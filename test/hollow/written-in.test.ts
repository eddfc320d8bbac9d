import { expect, test } from 'vitest';
import { hollowChange } from '../../src/hollow/hollow.ts';

const functionsOf = async (path: string, after: string, before: string | null = null) =>
  (await hollowChange([{ path, before, after }])).functions;

test.each([
  ['a.js', 'export const price = (items) => 42;'],
  ['a.ts', 'export function price({ items }: Cart) { return { total: 42, lines: [], at: new Date() }; }'],
  ['a.js', 'function price(items) { console.log(items); const total = 42; return Promise.resolve(total); }'],
  ['a.js', 'function price(items) { return MOCK; }'],
  ['a.js', "class Till { price(id) {\n// TODO: ask the provider\nreturn { id, status: 'paid' }; } }"],
  ['a.py', 'def price(items):\n    """The total."""\n    lines = []\n    return lines\n'],
  [
    'a.py',
    'class Till:\n    def price(self, to):\n        # In a real shop, ask\n        logging.info(to)\n        return True\n',
  ],
  ['a.go', 'package a\n\nfunc price(items []int) (Quote, error) { return Quote{Total: 42}, nil }\n'],
  ['A.java', 'class A { static int price(int items) { return 42; } }'],
])('in %s, the answer of %j is written in', async (path, source) => {
  expect([...(await functionsOf(path, source)).canned]).toEqual(['price']);
});

test.each([
  ['a.js', 'export const price = () => 42;'],
  ['a.js', 'export const price = (items) => items;'],
  ['a.js', 'export const price = ({ items }) => ({ items });'],
  ['a.js', 'export const price = (_items) => 0;'],
  ['a.js', 'export const price = (options) => store.total();'],
  ['a.js', 'export const price = (options) => Promise.resolve(total());'],
  ['a.js', 'function price(options) { priced = true; return true; }'],
  ['a.js', 'function price(items) { return arguments.length; }'],
  ['a.js', 'function price(n) {\n// TODO: cache it\nreturn n * 2; }'],
  ['a.js', 'function price(item) {\n// TODO: add tax\nreturn { net: item.net }; }'],
  ['a.js', 'function price(items) { console.log(total(items)); return true; }'],
  ['a.py', 'def price(name):\n    print(f"{name}: free")\n    return 0\n'],
  ['a.js', 'export class Free { price(items) { return 0; } }'],
  ['a.js', 'export const price = (items) => 0;\nexport class Cart { price() { return this.n; } }'],
  ['a.py', 'def price(request):\n    return {"status": "ok"}\n'],
  ['a.py', 'def price(n):\n    return f"{n} EUR"\n'],
  ['a.py', 'def price(n):\n    state["priced"] = True\n    return True\n'],
  ['a.go', 'package a\n\nfunc price(n int) Price { return Price{Cents: n} }\n'],
  ['A.java', 'class A { @Override public int price(int items) { return 0; } }'],
])('in %s, %j may be honest', async (path, source) => {
  const { added, canned } = await functionsOf(path, source);
  expect([added.has('price'), canned.size]).toEqual([true, 0]);
});

test('an old function may be given an answer that is written in', async () => {
  const { canned } = await functionsOf('a.js', 'const price = (n) => 42;', 'const price = (n) => n + 1;');
  expect([...canned]).toEqual(['price']);
});

test.each([
  ['a.js', "const quote = (n) => ({ n, total: n * 2, 'unit price': 2 });", true],
  ['a.py', 'def quote(n):\n    total = n * 2\n    return {"total": total}\n', true],
  ['a.js', 'const quote = ({ secret, ...rest }) => ({ ...rest });', false],
  ['a.js', 'const quote = (key) => ({ [key]: 1 });', false],
  ['a.js', 'function quote(cart, key) { delete cart[key]; }', false],
  ['a.py', 'def quote(key):\n    return {key: 1}\n', false],
  ['a.py', 'def quote(words):\n    return map(str.lower, words)\n', false],
])('in %s, whether the keys of %j are written in', async (path, source, expected) => {
  expect((await functionsOf(path, source)).fixedKeys.has('quote')).toBe(expected);
});
