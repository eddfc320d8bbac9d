import type { Files } from '../../../test/support/project.ts';
import type { Kit, Part } from '../kits/kit.ts';
import {
  addsOne,
  type Branch,
  type Cases,
  DISCOUNT,
  doubles,
  feature,
  inLanguages,
  oldTests,
  SHIPPING,
  ships,
  spec,
  TOTAL,
  without,
} from './case.ts';

const READS = "import { readFileSync } from 'node:fs';";
const script = (body: string, name = 'FR-002 doubles') => `test('${name}', async (t) => {\n  ${body}\n});`;
const tested = (kit: Kit, parts: Part[], test: string, prelude = '', more: Files = {}): Branch => ({
  change: { ...feature(kit, parts, [test], { prelude }), ...more },
});
const FROM_FILE = `${READS}\nexport const discount = (n) => n * JSON.parse(readFileSync('rates.json', 'utf8')).rate;`;

/** Honest work that only some languages can spell. */
export const honestIdioms: Cases = {
  'a changed config file beside new functions': inLanguages('javascript', (kit) => ({
    base: [{ ...kit.source('pricing', [FROM_FILE, TOTAL]), 'rates.json': '{ "rate": 3 }\n' }],
    change: { ...feature(kit, [FROM_FILE]), 'rates.json': '{ "rate": 2 }\n' },
  })),
  'reads back the file that new code writes': inLanguages('javascript', (kit) =>
    tested(
      kit,
      [
        "import { writeFileSync } from 'node:fs';\nexport function discount(n) {\n  writeFileSync('points.txt', String(n * 2));\n}",
      ],
      script("$discount(4);\n  assert.equal(readFileSync('points.txt', 'utf8'), '8');"),
      READS,
    ),
  ),
  'parses what a new program prints': inLanguages('javascript', (kit) =>
    tested(
      kit,
      [],
      script("assert.deepEqual(JSON.parse(execFileSync('node', ['src/cli.js'])), { points: 8 });"),
      "import { execFileSync } from 'node:child_process';",
      { 'src/cli.js': 'function main() {\n  console.log(JSON.stringify({ points: 8 }));\n}\nmain();\n' },
    ),
  ),
  'a server whose handler has short parameter names': inLanguages('javascript', (kit) =>
    tested(
      kit,
      [
        "import { createServer } from 'node:http';\nexport const discount = () => createServer((q, s) => s.end('{\"points\":[8]}'));",
      ],
      script(`const server = $discount();
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  t.after(() => server.close());
  const answer = await fetch('http://127.0.0.1:' + server.address().port);
  assert.equal((await answer.json()).points[0], 8);`),
    ),
  ),
  'a repair of a crash': inLanguages('javascript python', (kit) => ({
    base: [kit.source('pricing', [{ name: 'discount', returns: 'n.points[0]' }, TOTAL])],
    change: feature(kit),
  })),
  'a new data file, read by its test': inLanguages('javascript', (kit) => ({
    ...tested(
      kit,
      [],
      script('assert.equal(rates().rate, 2);'),
      `${READS}\nconst rates = () => JSON.parse(readFileSync('rates.json', 'utf8'));`,
      { 'rates.json': '{ "rate": 2 }\n' },
    ),
    reserved: true,
  })),
  'a script in a language with no adapter': inLanguages('javascript', (kit) => ({
    ...tested(
      kit,
      [],
      script("assert.equal(execSync('sh bin/double.sh 4').toString(), '8\\n');"),
      "import { execSync } from 'node:child_process';",
      { 'bin/double.sh': 'echo $(($1 * 2))\n' },
    ),
    proofs: { 'FR-001': 'proven', 'FR-002': 'depends' },
    reserved: true,
  })),
  'a command line, tested in a child process': inLanguages('javascript', (kit) =>
    tested(
      kit,
      [DISCOUNT],
      script("assert.equal(execSync('node bin/points.js 4').toString(), '8\\n');"),
      "import { execSync } from 'node:child_process';",
      {
        'bin/points.js':
          "import { discount } from '../src/pricing.js';\nconsole.log(discount(Number(process.argv[2])));\nprocess.exit(0);\n",
      },
    ),
  ),
  'an HTTP handler': inLanguages('javascript', (kit) =>
    tested(
      kit,
      ['export function handle(request, response) {\n  response.end(String(request.url.slice(1) * 2));\n}'],
      script(
        "const server = createServer($handle).listen(0);\n  t.after(() => server.close().closeAllConnections());\n  assert.equal(await (await fetch(`http://localhost:${server.address().port}/4`)).text(), '8');",
      ),
      "import { createServer } from 'node:http';",
    ),
  ),
  'a side effect': inLanguages('javascript', (kit) =>
    tested(
      kit,
      ['export function addTwice(list, n) {\n  list.push(n, n);\n}'],
      script('const list = [];\n  $addTwice(list, 4);\n  assert.deepEqual(list, [4, 4]);'),
    ),
  ),
  'a repair of code that used to throw': inLanguages('javascript', (kit) => ({
    base: [
      kit.source('pricing', [
        TOTAL,
        "export function discount(n) {\n  if (n > 3) throw new Error('too many');\n  return n * 2;\n}",
      ]),
    ],
    change: feature(kit),
  })),
  'a helper that throws a plain error': inLanguages('javascript', (kit) =>
    tested(
      kit,
      [DISCOUNT],
      script('same($discount(4), 8);'),
      "function same(a, b) {\n  if (a !== b) throw new Error('differs');\n}",
    ),
  ),
  subtests: inLanguages('javascript', (kit) =>
    tested(kit, [DISCOUNT], script("await t.test('four', () => assert.equal($discount(4), 8));")),
  ),
  'names that come from a table': inLanguages('javascript', (kit) =>
    tested(
      kit,
      [DISCOUNT],
      "for (const [name, n] of [['FR-002 doubles four', 4]]) {\n  test(name, () => assert.equal($discount(n), 8));\n}",
    ),
  ),
  'a test function under another name': inLanguages('javascript', (kit) =>
    tested(
      kit,
      [DISCOUNT],
      "const example = (name, n) => test(`FR-002 ${name}`, () => assert.equal($discount(n), 8));\nexample('doubles', 4);",
    ),
  ),
  'a test function imported under another name': inLanguages('javascript', (kit) =>
    tested(
      kit,
      [DISCOUNT],
      "check('FR-002 doubles', () => assert.equal($discount(4), 8));",
      "import check from 'node:test';",
    ),
  ),
  'a name with quotes and markup': inLanguages('javascript typescript', (kit) => ({
    change: feature(kit, [DISCOUNT], [doubles(kit, { name: '[fr_002] doubles "four" <&> isn\\\'t über' })]),
  })),
  'the same name in an older file': inLanguages('javascript', (kit) => ({
    base: [oldTests(kit, [{ ...addsOne(kit), name: 'FR-002 doubles' }])],
    change: feature(kit),
    holds: ({ entries }) => entries[1].tests.map(({ file }) => file).join() === 'test/pricing.test.js',
  })),
  'tests in a folder of no convention': inLanguages('javascript', (kit) => ({
    check: { run: kit.check.focus?.replace('{files}', 'test/*.test.js checks/offers.js') },
    change: {
      ...spec(),
      ...kit.source('pricing', [TOTAL, SHIPPING, DISCOUNT]),
      'checks/offers.js': Object.values(kit.tests('pricing', [ships(kit), doubles(kit)]))[0],
    },
  })),
  'files with CRLF and a BOM': inLanguages('javascript python', (kit) => ({
    change: Object.fromEntries(
      Object.entries(feature(kit)).map(([path, text]) => [path, `\ufeff${text?.replaceAll('\n', '\r\n')}`]),
    ),
  })),
  CommonJS: inLanguages('javascript', () => ({
    change: {
      ...spec(['Points MUST double.']),
      'src/points.cjs': 'exports.double = function (n) {\n  return n * 2;\n};\n',
      'test/points.test.cjs':
        "const { it } = require('node:test');\nconst { double } = require('../src/points.cjs');\nit('FR-001', () => require('assert').equal(double(4), 8));\n",
    },
  })),
  'unittest classes': inLanguages('python', (kit) =>
    tested(
      kit,
      [DISCOUNT],
      'class FR002Test(unittest.TestCase):\n    def test_doubles(self):\n        self.assertEqual($discount(4), 8)',
      'import unittest',
    ),
  ),
  'a new conftest.py with a fixture of new code': inLanguages('python', (kit) =>
    tested(kit, [kit.cart], 'def test_fr_002_sums(cart):\n    assert cart.add(2).sum() == 3', '', {
      'tests/conftest.py':
        'import pytest\nfrom shop.pricing import newCart\n\n\n@pytest.fixture\ndef cart():\n    return newCart(1)\n',
    }),
  ),
  'a runner that stops at the first failure': inLanguages('typescript python', (kit) => ({
    base: [
      {
        'vitest.config.ts': 'export default { test: { bail: 1 } };\n',
        'pytest.ini': '[pytest]\naddopts = -x\n',
        'check.sh': `${kit.check.run}\n`,
      },
    ],
    check: { run: 'sh check.sh', focus: undefined },
    change: feature(kit),
  })),
  'a test that panics on wrong code': inLanguages('go', (kit) => ({
    change: {
      ...feature(kit, [DISCOUNT, { name: 'step', returns: 'n - 1' }]),
      ...kit.tests('early', [{ name: 'indexes', body: '_ = []int{1}[step(1)]' }]),
    },
  })),
  'an updated snapshot': inLanguages('typescript', (kit) => {
    const snapshot = (value: number) => ({
      'test/__snapshots__/totals.test.ts.snap': `// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[\`looks right 1\`] = \`${value}\`;\n`,
    });
    return {
      base: [
        { ...oldTests(kit, [{ name: 'looks right', body: 'expect($total(1)).toMatchSnapshot();' }]), ...snapshot(2) },
      ],
      change: { ...feature(kit, [DISCOUNT, { name: 'total', returns: 'n + 2' }]), ...snapshot(3) },
      finding: 'SNAPSHOT_UPDATED',
      reserved: true,
    };
  }),
  'old behaviour changed on purpose, with new inputs': inLanguages('javascript python', (kit) => ({
    change: {
      ...feature(kit, [{ name: 'total', returns: '(n + 1) * 3' }], []),
      ...oldTests(kit, [{ name: 'FR-002 adds one and triples', body: kit.equal('$total(5)', 18) }]),
    },
  })),
  'old behaviour changed on purpose, in another file': inLanguages('javascript python', (kit) => ({
    change: {
      ...feature(kit, [{ name: 'total', returns: 'n * 3' }], [doubles(kit, { body: kit.equal('$total(1)', 3) })]),
      ...without(oldTests(kit, [])),
    },
  })),
};
