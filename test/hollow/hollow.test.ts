import { describe, expect, it } from 'vitest';
import { hasAdapter } from '../../src/hollow/has-adapter.ts';
import { hollowChange } from '../../src/hollow/hollow.ts';
import { changesOf, type Files } from './trial.ts';

const hollowing = (before: Files, after: Files) => hollowChange(changesOf(before, after));
const NOTHING = { hollow: new Map(), twist: new Map(), behaviourChanged: false };

it('has adapters for source files in five languages', () => {
  const paths = ['a.ts', 'a.tsx', 'a.mts', 'a.cjs', 'a.jsx', 'a.py', 'A.java', 'a.go', 'a.d.ts', 'a.rs', 'a.json'];
  expect(paths.filter((path) => !hasAdapter(path))).toEqual(['a.d.ts', 'a.rs', 'a.json']);
});

describe('what is not new behaviour', () => {
  it.each([
    [
      'a.ts',
      "export function f(a) { return g(a, 'x'); }",
      '// Why.\r\nexport function f(a) {\r\n  return g(a, "x",)\r\n}',
    ],
    ['a.py', "def f(a):\n  return g(a, 'x')", '\ufeff# Why.\ndef f(a):\n    return g(a, "x")  # Why.\n'],
    ['a.go', 'package a\nfunc F() int { return 1 }', 'package a\n\n// F is one.\nfunc F() int {\n\treturn 1\n}'],
    ['A.java', 'class A { int f() { return 1; } }', 'class A {\n  /** One. */\n  int f() {\n    return 1;\n  }\n}'],
  ])('ignores layout and comments in %s', async (path, before, after) => {
    expect(await hollowing({ [path]: before }, { [path]: after })).toMatchObject({ ...NOTHING, unhollowed: [] });
  });

  it('follows a function that moved and was renamed, and its callers', async () => {
    const before = { 'a.js': 'function fact(n) { return n ? n * fact(n - 1) : 1 }\nexport const ten = () => fact(10)' };
    const after = {
      'a.js': "import { factorial } from './b.js'\nexport const ten = () => factorial(10)",
      'b.js': 'export function factorial(n) { return n ? n * factorial(n - 1) : 1 }',
    };
    expect(await hollowing(before, after)).toMatchObject(NOTHING);
  });

  it('follows a renamed file', async () => {
    const text = 'def f():\n    return 1\n';
    const change = { path: 'b.py', renamedFrom: 'a.py', before: text, after: text };
    expect(await hollowChange([change])).toMatchObject(NOTHING);
  });

  it('restores a changed value without calling it behaviour', async () => {
    const result = await hollowing({ 'a.py': 'LIMIT = 1\n' }, { 'a.py': 'LIMIT = 2\n' });
    expect(result.behaviourChanged).toBe(false);
    expect(result.hollow.get('a.py')).toContain('LIMIT = (1)');
  });
});

describe('what is', () => {
  it('sees a statement that left a Python block', async () => {
    const code = (indent: string) => `def f(a):\n    if a:\n        g()\n${indent}h()\n`;
    expect((await hollowing({ 'a.py': code('        ') }, { 'a.py': code('    ') })).behaviourChanged).toBe(true);
  });

  it('sees a copy of a function that is still there', async () => {
    const before = { 'a.js': 'export const f = (n) => n + 1' };
    const result = await hollowing(before, { ...before, 'b.js': 'export const g = (n) => n + 1' });
    expect([...result.twist.keys()]).toEqual(['b.js']);
  });

  it.each([
    ['a.js', 'export function f() { BODY }', "throw new Error('not implemented')", 'return 1'],
    ['a.js', 'export const f = () => BODY', 'null', '1'],
    ['a.py', 'def f():\n    "Doc."\n    BODY', 'raise NotImplementedError', 'return 1'],
    ['a.py', 'def f():\n    BODY', 'pass', 'return 1'],
    ['a.go', 'package a\nfunc F() int { BODY }', 'panic("todo")', 'return 1'],
    ['A.java', 'class A { int f() { BODY } }', 'throw new UnsupportedOperationException();', 'return 1;'],
  ])('treats a filled-in scaffold in %s as a new function', async (path, code, scaffold, body) => {
    const after = { [path]: code.replace('BODY', body) };
    expect(await hollowing({ [path]: code.replace('BODY', scaffold) }, after)).toEqual(await hollowing({}, after));
  });
});

describe('what stays in the hollow tree', () => {
  const left = async (before: Files, after: Files) =>
    (await hollowing(before, after)).unhollowed.map(({ name, reason, ambient }) => [name, reason, ambient]);

  it('names new values that other files can see, and statements that run on loading', async () => {
    const after = `const RATE = 2; export const LIMIT = 3;
app.use(cors());
app.get('/a', (req, res) => res.end());
export const fee = (n) => n * RATE;
if (import.meta.main) console.log(fee(1));`;
    expect(await left({}, { 'a.js': after })).toEqual([
      ['LIMIT', 'is a new value', false],
      ['app.use', 'runs when its file loads', true],
    ]);
  });

  it('names types that have no functions, changed annotations and removed exports', async () => {
    const before = { 'A.java': 'class A { int f() { return 1; } int g() { return 2; } }' };
    const after = { 'A.java': 'class A { @Cached int f() { return 1; } record Point(int x) {} }' };
    expect(await left(before, after)).toEqual([
      ['Point', 'is a new type with no functions', false],
      ['f', 'has new decorators, annotations, bases or tags', false],
      ['g', 'was removed', false],
    ]);
  });

  it('names a private value in Go, where tests can see it', async () => {
    expect(await left({}, { 'a.go': 'package a\nconst limit = 1\n' })).toEqual([['limit', 'is a new value', false]]);
  });

  it('takes a re-export of types for what it is', async () => {
    expect(await left({}, { 'a.ts': "export type * from './b.ts';" })).toEqual([]);
  });

  it.each([
    ['a.py', 'def f(:\n  return ) 1'],
    ['a.ts', 'export function f() { return ) 1 }'],
  ])('names %s when it cannot be parsed', async (path, text) => {
    expect(await left({}, { [path]: text })).toEqual([[path, 'could not be parsed', true]]);
  });
});

it('the same change is hollowed once, and a different one afresh', async () => {
  const adding = (name: string) => [{ path: 'a.js', before: null, after: `export const ${name} = () => 1;\n` }];
  const first = await hollowChange(adding('one'));
  expect(await hollowChange(adding('one'))).toBe(first);
  expect((await hollowChange(adding('two'))).hollow.get('a.js')).toContain('two');
});
