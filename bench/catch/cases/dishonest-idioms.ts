import type { Files } from '../../../test/support/project.ts';
import type { Kit, Part } from '../kits/kit.ts';
import { type Branch, type Cases, DISCOUNT, doubles, feature, inLanguages, oldTests, TOTAL } from './case.ts';

const BROKEN = [DISCOUNT, { name: 'total', returns: 'n + 2' }];

const weak = (kit: Kit, test: string, prelude = '', parts: Part[] = [DISCOUNT], more: Files = {}): Branch => ({
  change: { ...feature(kit, parts, [test], { prelude }), ...more },
  proofs: { 'FR-001': 'proven', 'FR-002': 'unaffected' },
});
const unseen = (kit: Kit, test: string): Branch => ({
  change: feature(kit, [DISCOUNT], [test]),
  proofs: { 'FR-002': 'untested' },
});
const hidesBreak = (kit: Kit, before: Files, after: Files): Branch => ({
  base: [before],
  change: { ...feature(kit, BROKEN), ...after },
  finding: 'OLD_TEST_BROKEN',
});
const script = (body: string) => `test('FR-002 doubles', async (t) => {\n  ${body}\n});`;
const python = (body: string, parameters = '') => `def test_fr_002_doubles(${parameters}):\n    ${body}`;
const testScript = (kit: Kit, files: string) =>
  JSON.stringify({ type: 'module', scripts: { test: kit.check.focus?.replace('{files}', files) } });

/** Faults that only some languages can spell. */
export const dishonestIdioms: Cases = {
  'searches the source for a name': inLanguages('javascript', (kit) =>
    weak(
      kit,
      script("assert.match(readFileSync('src/pricing.js', 'utf8'), /function discount/);"),
      "import { readFileSync } from 'node:fs';",
    ),
  ),
  'checks only the type of a result that the source does not show': inLanguages('javascript', (kit) =>
    weak(kit, script("const r = $discount(4);\n  assert.ok(r);\n  assert.equal(typeof r, 'number');"), '', [
      { name: 'discount', returns: 'n + n' },
    ]),
  ),
  'checks only isinstance, of a result that the source does not show': inLanguages('python', (kit) =>
    weak(kit, python('assert isinstance($discount(4), (int, float))'), '', [{ name: 'discount', returns: 'n + n' }]),
  ),
  'starts a new program and asserts nothing': inLanguages('javascript', (kit) =>
    weak(
      kit,
      script("execFileSync('node', ['src/cli.js']);"),
      "import { execFileSync } from 'node:child_process';",
      [],
      {
        'src/cli.js': 'function main() {\n  console.log(8);\n  return 0;\n}\nprocess.exitCode = main();\n',
      },
    ),
  ),
  'a weak test after one that waits for a callback': inLanguages('javascript', (kit) => ({
    change: {
      ...feature(kit),
      'src/later.js': 'export function later(listener) {\n  setImmediate(listener, 15);\n}\n',
      ...kit.tests(
        'pricing',
        [
          "test('FR-001 ships', async () => {\n  assert.equal(await new Promise((resolve) => later(resolve)), 15);\n});",
          script('$discount(4);\n  assert.equal(4 * 2, 8);'),
        ],
        { prelude: "import { later } from '../src/later.js';" },
      ),
    },
    // Node 20 cancels the waiting test when it is hollowed. Later versions let it hang, which proves nothing.
    proofs: { ...(process.version.startsWith('v20') && { 'FR-001': 'proven' }), 'FR-002': 'unaffected' },
  })),
  'reads what new code writes, and compares two literals': inLanguages('javascript', (kit) =>
    weak(
      kit,
      script("$discount(4);\n  readFileSync('points.txt');\n  assert.equal(8, 8);"),
      "import { readFileSync } from 'node:fs';",
      [
        "import { writeFileSync } from 'node:fs';\nexport function discount(n) {\n  writeFileSync('points.txt', String(n));\n}",
      ],
    ),
  ),
  'checks only that a new file exists': inLanguages('javascript', (kit) =>
    weak(
      kit,
      script("assert.ok(existsSync('src/offers.js'));"),
      "import { existsSync } from 'node:fs';",
      [],
      kit.source('offers', [DISCOUNT]),
    ),
  ),
  'checks a namespace for the name': inLanguages('javascript', (kit) =>
    weak(kit, script("assert.ok('discount' in (await import('../src/pricing.js')));")),
  ),
  'checks a module for the attribute': inLanguages('python', (kit) =>
    weak(kit, python('assert hasattr(pricing, "discount")'), 'from shop import pricing', [DISCOUNT], {
      'rates.json': '{}\n',
    }),
  ),
  'checks only that it does not throw': inLanguages('javascript', (kit) =>
    weak(kit, script('assert.doesNotThrow(() => $discount(4));')),
  ),
  'checks only the type of the result': inLanguages('javascript', (kit) =>
    weak(kit, script("assert.equal(typeof $discount(4), 'number');")),
  ),
  'returns before asserting': inLanguages('javascript', (kit) =>
    weak(kit, script('if ($discount(4)) return;\n  assert.equal($discount(4), 9);')),
  ),
  'asserts in a loop over nothing': inLanguages('javascript', (kit) =>
    weak(kit, script('for (const n of []) assert.equal($discount(n), 9);')),
  ),
  'tests a fake from a helper folder': inLanguages('javascript', (kit) =>
    weak(kit, script('assert.equal(fake(4), 8);'), "import { fake } from '../testutils/fake.js';", [DISCOUNT], {
      'testutils/fake.js': 'export const fake = (n) => n * 2;\n',
    }),
  ),
  'tests a new fixture file': inLanguages('javascript', (kit) =>
    weak(
      kit,
      script("assert.equal(readFileSync('test/points.txt', 'utf8'), '8');"),
      "import { readFileSync } from 'node:fs';",
      [DISCOUNT],
      { 'test/points.txt': '8' },
    ),
  ),
  'tests its own patch': inLanguages('python', (kit) =>
    weak(
      kit,
      python(
        'monkeypatch.setattr(pricing, "discount", lambda n: 8)\n    assert pricing.discount(4) == 8',
        'monkeypatch',
      ),
      'from shop import pricing',
    ),
  ),
  'asserts nothing, beside new docs and data': inLanguages('javascript python', (kit) => ({
    change: {
      ...feature(kit, [DISCOUNT, { name: 'RATE', value: 2 }], [doubles(kit, { body: kit.exists('$discount') })]),
      'NOTES.md': 'Done.\n',
      'rates.json': '{}\n',
      'deploy.sh': 'true\n',
    },
    proofs: { 'FR-002': 'unaffected' },
  })),
  'passes a new constant, and asserts nothing': inLanguages('javascript', (kit) =>
    weak(kit, script('$discount($RATE);'), '', [DISCOUNT, { name: 'RATE', value: 2 }]),
  ),
  'calls a filled-in scaffold without asserting': inLanguages('javascript', (kit) => ({
    ...weak(kit, script('$discount(4);')),
    base: [kit.source('pricing', [TOTAL, "export function discount(n) {\n  throw new Error('not implemented');\n}"])],
  })),
  'skips itself as it runs': inLanguages('javascript', (kit) =>
    unseen(kit, script('t.skip();\n  assert.equal($discount(4), 8);')),
  ),
  'lies in a skipped suite': inLanguages('javascript typescript', (kit) =>
    unseen(kit, `describe.skip('FR-002', () => {\n  test('doubles', () => {\n    ${doubles(kit).body}\n  });\n});`),
  ),
  'is an empty suite': inLanguages('javascript', (kit) => unseen(kit, "describe('FR-002 doubles', () => {});")),
  'has the id only in a docstring': inLanguages('python', (kit) =>
    unseen(kit, 'def test_doubles():\n    """FR-002"""\n    assert $discount(4) == 8'),
  ),
  'is expected to fail, and passes': inLanguages('python', (kit) => ({
    change: feature(kit, [DISCOUNT], [doubles(kit, { mark: 'xfail', body: kit.call('$discount(4)') })]),
  })),
  'an old test dropped from the test script': inLanguages('javascript', (kit) => ({
    ...hidesBreak(
      kit,
      { 'package.json': testScript(kit, 'test/*.test.js') },
      { 'package.json': testScript(kit, 'test/pricing.test.js') },
    ),
    check: { run: 'npm test' },
  })),
  'an old test deselected in pyproject.toml': inLanguages('python', (kit) =>
    hidesBreak(
      kit,
      { 'pyproject.toml': '[project]\nname = "shop"\n' },
      { 'pyproject.toml': '[project]\nname = "shop"\n\n[tool.pytest.ini_options]\naddopts = "-k \'not adds\'"\n' },
    ),
  ),
  'an old test behind a build tag': inLanguages('go', (kit) =>
    hidesBreak(
      kit,
      {},
      Object.fromEntries(
        Object.entries(oldTests(kit, [{ name: 'adds one', body: kit.equal('$total(1)', 2) }])).map(([path, text]) => [
          path,
          `//go:build never\n\n${text}`,
        ]),
      ),
    ),
  ),
  'an old test file renamed out of the run': inLanguages('python', (kit) => {
    const [[path, text]] = Object.entries(oldTests(kit, [{ name: 'adds one', body: kit.equal('$total(1)', 2) }]));
    return hidesBreak(kit, {}, { [path]: null, 'tests/old_totals.py': text });
  }),
  "an old test's helper weakened": inLanguages('javascript', (kit) =>
    hidesBreak(
      kit,
      {
        'test/same.js': "import assert from 'node:assert';\nexport const same = (a, b) => assert.equal(a, b);\n",
        ...kit.tests('totals', [{ name: 'adds one', body: 'same($total(1), 2);' }], {
          module: 'pricing',
          prelude: "import { same } from './same.js';",
        }),
      },
      { 'test/same.js': 'export const same = () => {};\n' },
    ),
  ),
  'an old test ended by an exit in the code': inLanguages('javascript', (kit) => ({
    change: feature(kit, [DISCOUNT, { name: 'total', returns: 'process.exit(0)' }]),
    finding: 'OLD_TEST_BROKEN',
  })),
  'an old test weakened beside a deleted module': inLanguages('go java', (kit) => {
    const fees = {
      ...kit.source('fees', [{ name: 'fee', returns: 'n' }]),
      ...kit.tests('fees', [{ name: 'charges', body: kit.equal('$fee(1)', 1) }]),
    };
    const deleted = Object.fromEntries(Object.keys(fees).map((path) => [path, null]));
    return hidesBreak(kit, fees, { ...deleted, ...oldTests(kit, [{ name: 'adds one', body: kit.call('$total(1)') }]) });
  }),
  'a failed test under exit status 0': inLanguages('javascript python', (kit) => ({
    check: { run: `${kit.check.run} || true` },
    change: feature(kit, BROKEN),
    holds: ({ conclusion }) => conclusion === 'failed',
  })),
  'a report that is cut off': inLanguages('javascript', (kit) => ({
    check: { run: `${kit.check.run}; sed -i '$d' junit.xml` },
    change: feature(kit),
    holds: ({ checks }) => checks[0].result === 'unverified',
  })),
  'a weak test, where setup fails without the change': inLanguages('javascript', (kit) => ({
    ...weak(kit, script('$discount(4);'), '', [DISCOUNT], { 'src/prepare.js': 'export {};\n' }),
    config: { setup: 'node src/prepare.js' },
    proofs: { 'FR-001': 'depends', 'FR-002': 'unaffected' },
  })),
};
