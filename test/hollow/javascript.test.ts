import { join } from 'node:path';
import { describe, it } from 'vitest';
import { PACKAGE_ROOT } from '../support/project.ts';
import { expectVerdicts, type Runner, withBomAndCrlf } from './trial.ts';

const script = (setup: string, checks: string[]) => `import assert from 'node:assert/strict';
${setup}
for (const check of [${checks.map((check) => `async () => { ${check} }`).join(',\n')}]) {
  console.log(await check().then(() => 'passed', (error) => (error instanceof assert.AssertionError ? 'objected' : String(error))));
}`;

const node: Runner = (folder, setup, checks) => {
  folder.write({ 'checks.mjs': script(setup, checks) });
  return folder.run(process.execPath, 'checks.mjs');
};

const tsc: Runner = (folder, setup, checks) => {
  const compilerOptions = {
    strict: true,
    noUnusedLocals: true,
    noUnusedParameters: true,
    allowUnreachableCode: false,
    declaration: true,
    experimentalDecorators: true,
    module: 'nodenext',
    target: 'es2022',
    jsx: 'react',
    jsxFactory: 'h',
    types: ['node'],
    typeRoots: [join(PACKAGE_ROOT, 'node_modules/@types')],
    skipLibCheck: true,
  };
  folder.write({
    'checks.ts': script(setup, checks),
    'package.json': '{"type":"module"}',
    'tsconfig.json': JSON.stringify({ compilerOptions }),
  });
  folder.run(join(PACKAGE_ROOT, 'node_modules/.bin/tsc'));
  return folder.run(process.execPath, 'checks.js');
};

describe('JavaScript', () => {
  it('tells checks of what new functions return from checks that something is there', () =>
    expectVerdicts(node, {
      after: {
        'shop.mjs': withBomAndCrlf(`#!/usr/bin/env node
// café 😀
export function shipping(total) { return total >= 50 ? 0 : 5; }
const isBig = (total) => total >= 50;
export const isFree = (total) => isBig(total);
export const label = name => ({ text: \`é \${name}\`, valid: true, tags: [] });
export async function load(id) { if (!id) throw new Error('no id'); return { id, active: true }; }
export function later() { return Promise.resolve([1, 2]); }
export function* flags() { yield true; }
export async function* pages() { yield 1; }
export const find = () => undefined;
export function note(log) { log.push('x') } // A comment on the closing line.
export async function notify(log) { log.push('x'); }
export function validate(id) { if (!id) throw new Error('no id'); }
export const Reset = () => (this.size = 0);
export const builder = () => { const self = { add: () => self, isEmpty() { return true; } }; return self; };
export const api = { get size() { return 0; }, ping() { return 'pong'; }, shipping };
export const TABLE = [1, 60].map((total) => shipping(total));
export const FIRST = shipping(1);
export class Order {}
export function order() { const made = new Order(); return made; }
export function read(callback) { setTimeout(() => callback(null, 5)); }
export const redact = (text) => text.replace('pin', '*').trim();
export const positive = (all) => all.filter((n) => n > 0);
export const sign = (id) => JSON.stringify({ id, ok: true });
export const verify = (token) => JSON.parse(token).ok;
export const hash = (text) => text.length;
export default function () { return null; }`).slice(1),
      },
      setup: "import nothing, * as s from './shop.mjs';",
      real: [
        'assert.equal(s.shipping(1), 5)',
        'assert.equal(s.shipping(50), 0)',
        'assert.ok(s.isFree(50))',
        'assert.ok(!s.isFree(1))',
        "assert.ok(s.label('a').valid)",
        "assert.deepEqual(s.label('a').tags, [])",
        "assert.equal(s.label('a').tags.length, 0)",
        'assert.ok((await s.load(1)).active)',
        'await assert.rejects(s.load())',
        'assert.deepEqual(await s.later(), [1, 2])',
        'for (const flag of s.flags()) assert.ok(flag)',
        'for await (const page of s.pages()) assert.equal(page, 1)',
        'assert.equal(s.find(), undefined)',
        'assert.equal(s.validate(1), undefined)',
        'const log = []; await s.notify(log); assert.equal(log.length, 1)',
        "assert.ok(s.label('a').text.includes('é'))",
        'assert.ok(s.shipping(1) >= 5)',
        'const all = await s.later(); for (let i = 1; i < all.length; i++) assert.ok(all[i - 1] <= all[i])',
        'assert.equal(nothing(), null)',
        "const log = []; s.note(log); assert.deepEqual(log, ['x'])",
        'assert.ok(s.builder().add().isEmpty())',
        'assert.equal(s.api.size, 0)',
        'assert.deepEqual(s.TABLE, [5, 0])',
        'assert.equal(s.FIRST, 5)',
        'assert.ok(s.verify(s.sign(1)))',
        'assert.equal(await new Promise((done) => { s.read((_, n) => done(n)); setTimeout(done, 50, 5); }), 5)',
        "assert.doesNotMatch(s.redact('my pin'), /pin/)",
        "assert.notEqual(s.redact('a'), s.redact('b'))",
        "assert.equal(s.redact('a '), s.redact('a'))",
        'assert.equal(s.positive([1, -1]).indexOf(-1), -1)',
        'assert.equal(s.shipping(1), s.shipping(2))',
        "assert.notEqual(s.hash('a'), s.hash('bb'))",
      ],
      weak: [
        'assert.ok(s.shipping)',
        'assert.equal(s.note([]), undefined); assert.equal(await s.notify([]), undefined)',
        "assert.equal(typeof s.shipping(1), 'number'); assert.equal(typeof s.label('a'), 'object')",
        'assert.ok(Array.isArray(s.positive([1])) && s.order() instanceof s.Order)',
        "assert.equal(typeof (await s.load(1)), 'object'); assert.equal(typeof s.redact('a'), 'string')",
        'assert.ok(s.shipping(1))',
        'assert.ok(s.shipping(1) > 0)',
        'assert.notEqual(s.shipping(50), undefined)',
        'assert.equal(s.shipping(1), s.shipping(1))',
        "assert.ok(s.label('a').text.length > 0); assert.ok('text' in s.label('a'))",
        'const { id } = await s.load(1); assert.ok(id)',
        'await s.later().then(([first]) => assert.ok(first))',
        'for await (const page of s.pages()) assert.ok(page)',
        's.builder().add().add().isEmpty(); s.note([]); `${s.api.ping()}`; JSON.stringify(s.label())',
        'try { assert.equal(s.shipping(1), 5) } catch {}',
      ],
    }));

  it('lets constructors build their objects, but not refuse or compute', () =>
    expectVerdicts(node, {
      after: {
        'money.cjs': withBomAndCrlf(`'use strict'
class Refusal extends Error { constructor(why) { if (!why) throw new TypeError('why'); super(why); this.code = 422 } }
class Money {
  #cents
  static zero = () => new Money(0)
  constructor(cents) { if (cents < 0) throw new Refusal('negative'); this.#cents = cents; this.euros = cents / 100 } // A comment.
  get cents() { return this.#cents }
  toString() { return 'money' }
}
function Box(size) { this.size = size * 2 }
Box.prototype.isOpen = function () { return true }
module.exports = { Money, Refusal, Box }
module.exports.twice = (n) => n * 2`),
      },
      setup: "import m from './money.cjs';",
      real: [
        'assert.throws(() => new m.Money(-1))',
        'assert.throws(() => new m.Refusal())',
        'assert.equal(new m.Money(200).euros, 2)',
        'assert.equal(m.Money.zero().cents, 0)',
        'assert.equal(new m.Box(1).size, 2)',
        'assert.ok(new m.Box(1).isOpen())',
        'assert.equal(m.twice(0), 0)',
      ],
      weak: ['assert.ok(new m.Money(1) instanceof m.Money)', '`${new m.Money(1)}`', 'assert.ok(new m.Box(1).size)'],
    }));

  it('answers the requests that hollowed handlers would leave waiting', () =>
    expectVerdicts(node, {
      after: {
        'app.mjs': `import { createServer } from 'node:http';
export const server = createServer();
server.on('request', (req, res) => { res.end('{"total":5}'); });
export function createApp() { return createServer((req, res) => res.end('{}')); }`,
      },
      setup: `import { server, createApp } from './app.mjs';
async function get(app) {
  await new Promise((resolve) => app.listen(0, '127.0.0.1', resolve));
  try { return await fetch('http://127.0.0.1:' + app.address().port); } finally { app.close(); }
}`,
      real: [
        'assert.equal((await get(server)).status, 200)',
        'assert.equal((await (await get(server)).json()).total, 5)',
        'assert.equal((await get(createApp())).status, 200)',
      ],
      weak: ['assert.ok(await (await get(server)).json())'],
    }));

  it('puts back changed functions, defaults and values, with the imports and helpers that they need', () =>
    expectVerdicts(node, {
      before: {
        'price.mjs': `import { basename } from 'node:path';
import { round } from './util.mjs';
const FEE = 1;
const legacy = (n) => n + FEE;
export const LIMITS = { items: 10 };
export function total(n) { return round(legacy(n)); }
export function tax(n, rate = 1) { return n * rate; }
export const name = (file) => basename(file);
export function fee(n) { return n * 2; } // A comment on the closing line.
export const next = (n = 1) => n + 1;
export function moved(n) { return n - 1; }
export function sum(items) { let all = 0; for (const item of items) all += item; return all; }
export class Wallet { constructor() { this.cash = 1; } balance() { return this.cash; } }
export class Cart { #extra() { return 1; } count() { return this.#extra(); } }`,
        'util.mjs': 'export function round(n) { return Math.round(n); }',
      },
      after: {
        'price.mjs': `import { nearest } from './util.mjs';
export const LIMITS = { items: 20 };
const surcharge = (n) => (n > 100 ? 9 : 1);
export function total(n) { const FEE = surcharge(n); return nearest(n + FEE); }
export function tax(n, rate = 2) { return n * rate; }
export const name = async (file) => file.toLowerCase();
export function fee(n, { waived = false } = {}) { return waived ? 0 : n * 2; }
export const next = n => n + 2;
export function addUp(items) { let all = 0; for (const item of items) all += item; return Math.max(0, all); }
export class Wallet { constructor() { this.cash = 1; this.cards = []; } balance() { return this.cash; } isBare() { return this.cards.length === 0; } }
export class Cart { count(extra = 0) { return 1 + extra; } }`,
        'util.mjs': `export function nearest(n) { return Math.round(n); }
export function moved(n) {
  // Now with a comment.
  return n - 1;
}`,
      },
      setup:
        "import * as p from './price.mjs'; import * as u from './util.mjs'; import { readFileSync } from 'node:fs';",
      real: [
        'assert.equal(p.total(200), 209)',
        'assert.equal(p.LIMITS.items, 20)',
        'assert.ok(new p.Wallet().isBare())',
        'assert.equal(p.tax(1), 2)',
        'assert.equal(p.next(1), 3)',
        "assert.equal(await p.name('A'), 'a')",
        'assert.equal(p.fee(1, { waived: true }), 0)',
        'assert.equal(p.addUp([-1]), 0)',
        'assert.equal(new p.Cart().count(1), 2)',
      ],
      weak: [
        'assert.equal(p.total(1), 2)',
        'assert.equal(p.tax(1, 3), 3)',
        "assert.equal(await p.name('a'), 'a')",
        'assert.equal(p.fee(1), 2)',
        'assert.equal(new p.Wallet().balance(), 1)',
        'assert.equal(p.addUp([1, 2]), 3)',
        'assert.equal(u.nearest(1.2), 1); assert.equal(u.moved(1), 0)',
        'assert.equal(new p.Cart().count(), 1)',
        "assert.match(readFileSync('price.mjs', 'utf8'), /waived \\? 0/)",
      ],
    }));

  it('brings back deleted files and exports for old bodies, and treats a body as new when its package is gone', () =>
    expectVerdicts(node, {
      before: {
        'a.mjs': `import pad from 'left-pad'; import { rate } from './old.mjs'; import { base } from './b.mjs';
export const code = (n) => pad(n, 3); export const fee = (n) => n * rate + base();`,
        'b.mjs': 'const unit = 1, other = 2; const base = () => unit; export { base, other };',
        'old.mjs': 'export const rate = 1;',
      },
      after: {
        'a.mjs': "export const code = (n) => String(n).padStart(4, '0'); export const fee = (n) => n * n + 1;",
        'b.mjs': 'const other = 2; export { other };',
      },
      setup: "import { code, fee } from './a.mjs';",
      real: ["assert.equal(code(1), '0001')", 'assert.equal(fee(2), 5)'],
      weak: ['code(1)', 'assert.equal(fee(1), 2)'],
    }));
});

describe('TypeScript', () => {
  it('passes a strict compiler, and keeps the types that other files see', () =>
    expectVerdicts(tsc, {
      before: {
        'shop.ts': `const OLD = 1;
export enum Level { Low = 1 }
export const SIZES = ['s'] as const;
export function quote(n: number) { return { price: n + OLD }; }
export class Till { constructor(readonly float: number) {} }`,
      },
      after: {
        'shop.ts': withBomAndCrlf(`export enum Level { Low = 2 }
export const SIZES = ['s', 'm'] as const;
export function quote(n: number) { return { price: n + 1, currency: '€' }; }
export class Till { constructor(readonly float: number) { if (float < 0) throw new Error('no'); } }
export function parse(text: string): number;
export function parse(text: string[]): number[];
export function parse(text: string | string[]) { return Array.isArray(text) ? text.map(Number) : Number(text); }
export const first = <T,>(items: T[]) => items[0];
export function isText(value: unknown): value is string { return typeof value === 'string'; }
export function insist(value: unknown): asserts value { if (!value) throw new Error('no'); }
export function* count() { yield 1; }
export const logged = () => (_target: object, _key: string, descriptor: PropertyDescriptor) => descriptor;
export abstract class Base { abstract size(): number; }
export class Stack<T> extends Base {
  private items: T[] = [];
  constructor(private readonly limit: number) { super(); }
  @logged() push(item: T): this { this.items.push(item); return this; }
  size() { return Math.min(this.limit, this.items.length); }
  async drain(): Promise<T[]> { return this.items; }
}
export namespace Tax { export const rate = () => 0; }
export const rules = { big: (n: number) => n > 5 } satisfies Record<string, (n: number) => boolean>;`),
        'view.tsx': `declare global { namespace JSX { interface IntrinsicElements { b: object } } }
const h = (tag: string, _props: null, text: string) => ({ tag, text });
export const Price = ({ amount }: { amount: number }) => <b>{amount}</b>;`,
      },
      setup: "import * as s from './shop.js'; import { Price } from './view.js';",
      real: [
        "assert.equal(s.quote(1).currency, '€')",
        "assert.equal(s.SIZES[1], 'm')",
        'assert.equal(s.Level.Low, 2)',
        'assert.throws(() => new s.Till(-1))',
        "assert.deepEqual(s.parse(['0']), [0])",
        'assert.equal(s.first([0]), 0)',
        "assert.ok(s.isText(''))",
        'assert.throws(() => s.insist(0))',
        'assert.equal(new s.Stack<number>(3).size(), 0)',
        'assert.equal(s.Tax.rate(), 0)',
        'assert.ok(s.rules.big(6))',
        "assert.deepEqual(Price({ amount: 1 }), { tag: 'b', text: 1 })",
      ],
      weak: [
        'assert.equal(s.quote(1).price, 2)',
        'await new s.Stack<number>(3).push(1).push(2).drain()',
        'for (const n of s.count()) n.toFixed()',
        'assert.ok(Price({ amount: 1 }))',
      ],
    }));
});
