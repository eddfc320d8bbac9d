import fc from 'fast-check';
import { expect, test } from 'vitest';
import { locateTests } from '../../src/core/proof/locate.ts';
import { silence } from '../../src/core/proof/sources/declaration.ts';
import { assertsNothing, declaredTests } from '../../src/core/proof/sources/declared-tests.ts';
import { roleOf } from '../../src/core/proof/sources/roles.ts';
import { withRunnerSettingsOf } from '../../src/core/proof/sources/runner-settings.ts';
import { declarationsIn } from '../../src/core/proof/sources/sources.ts';
import { fullNameOf } from '../../src/core/proof/test-result.ts';

const SAMPLES: [string, string, string[]][] = [
  [
    'a.test.ts',
    `// test('commented', () => {});
const quote = /['(]/.test('x') && "test('quoted', f)";
describe('cart', () => {
  it.each([1])('adds %i', (n) => {});
  it.skip("skipped", () => {});
});
test('optional', { todo: true }, () => {});
test('last', () => {});`,
    ['cart > adds %i', 'cart > skipped (skipped)', 'optional (skipped)', 'last'],
  ],
  [
    'test_a.py',
    `"""
def test_quoted(): pass
"""
class TestCart:
    @pytest.mark.xfail(
        reason="x",
    )
    def test_later(self): pass
    async def test_adds(
        self,
    ):
        assert 1
@pytest.fixture
def test_data(): pass
def test_last(): pass`,
    ['TestCart > test_later (skipped)', 'TestCart > test_adds', 'test_last'],
  ],
  [
    'CartTest.java',
    `class CartTest {
  @Nested @Disabled("x") class Later { @Test void waits() {} }
  @ParameterizedTest(name = "{0}") @ValueSource(ints = {1}) void adds(int n) throws Exception { helper(Cart.class); }
  void helper() {}
}`,
    ['CartTest > Later > waits (skipped)', 'CartTest > adds'],
  ],
  [
    'a_test.go',
    'func TestMain(m *testing.M) {}\nfunc TestAdds(t *testing.T) {}\nfunc TestLater(t *testing.T) { t.Skip() }',
    ['TestAdds', 'TestLater (skipped)'],
  ],
  [
    'lib.rs',
    "fn f<'a>() {}\n#[cfg(test)]\nmod tests {\n #[test]\n fn adds() {}\n #[test]\n #[ignore]\n fn later() {}\n}",
    ['tests > adds', 'tests > later (skipped)'],
  ],
];

test.each(SAMPLES)('finds the tests that %s declares', (path, text, expected) => {
  expect(declaredTests(path, text).map((each) => fullNameOf(each) + (each.skipped ? ' (skipped)' : ''))).toEqual(
    expected,
  );
});

test('reads any cut or shuffled source without throwing', () => {
  fc.assert(
    fc.property(fc.constantFrom(...SAMPLES), fc.nat(300), fc.nat(300), ([path, text], from, to) => {
      const mangled = text.slice(from) + text.slice(0, to);
      expect(silence(mangled, declaredTests(path, mangled))).toBeTypeOf('string');
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each(SAMPLES.slice(1, 4))('a silenced test of %s is no longer declared', (path, text, expected) => {
  expect(declaredTests(path, silence(text, declaredTests(path, text).slice(0, 1)))).toHaveLength(expected.length - 1);
});

test.each([
  ['a.test.js', "test('x', () => { run('assert'); /* expect */ });", true],
  ['a.test.js', "test('x', (t) => { run(); });", true],
  ['a.test.js', "test('x', () => { expect(run()).toBe(1); });", false],
  ['a_test.go', 'func TestX(t *testing.T) { same(t, run(), 1) }', false],
  ['XTest.java', '@Test void x() throws Exception { run(); }', true],
])('%s: %s asserts nothing: %s', (path, text, expected) =>
  expect(assertsNothing(declaredTests(path, text)[0])).toBe(expected),
);

test.each([
  ['src/cart.test.tsx', 'test'],
  ['pkg/cart_test.go', 'test'],
  ['tests/helpers.py', 'support'],
  ['src/test/resources/cart.json', 'support'],
  ['src/__snapshots__/cart.test.ts.snap', 'support'],
  ['tests/conftest.py', 'runner'],
  ['vitest.config.mts', 'runner'],
  ['packages/a/package.json', 'manifest'],
  ['src/core/spec/test-result.ts', 'code'],
  ['src/latest/contest.js', 'code'],
  ['src/main/java/com/test/AbTest.java', 'code'],
  ['config/rates.yaml', 'data'],
  ['docs/guide.md', 'prose'],
])('%s is %s', (path, role) => expect(roleOf(path, '')).toBe(role));

test("takes the base's test script and keeps the change's dependencies", () => {
  const [before, after] = [
    { scripts: { test: 'all' } },
    { scripts: { test: 'few', build: 'tsc' }, dependencies: { a: '1' } },
  ];
  const merged = withRunnerSettingsOf('package.json', JSON.stringify(after), JSON.stringify(before));
  expect(JSON.parse(merged ?? '')).toEqual({ scripts: { test: 'all', build: 'tsc' }, dependencies: { a: '1' } });
  expect(
    withRunnerSettingsOf('package.json', JSON.stringify({ ...before, version: '2' }), JSON.stringify(before)),
  ).toBeNull();
});

function filesOf(files: Record<string, string>, results: [className: string, name: string][]) {
  const texts = new Map(Object.entries(files));
  const reported = results.map(([className, name]) => ({
    name,
    className,
    suites: [],
    file: null,
    status: 'passed' as const,
    seconds: 0,
  }));
  return locateTests('test', reported, { texts, declaredIn: declarationsIn(texts) }).map(({ file }) => file);
}

test('namesakes in two files are told apart by order, and left unplaced when one did not run', () => {
  const files = { 'test/b.test.js': "test('works', f)", 'test/a.test.js': "test('works', f)" };
  expect(
    filesOf(files, [
      ['test', 'works'],
      ['test', 'works'],
    ]),
  ).toEqual(['test/a.test.js', 'test/b.test.js']);
  expect(filesOf(files, [['test', 'works']])).toEqual([null]);
});

test('a Go test is placed by its package', () => {
  const files = Object.fromEntries(
    ['a_test.go', 'cart/a_test.go', 'v2/cart/a_test.go'].map((path) => [path, 'func TestA(t *testing.T) {}']),
  );
  expect(
    filesOf(files, [
      ['x.org/m', 'TestA'],
      ['x.org/m/cart', 'TestA/sub'],
      ['x.org/m/v2/cart', 'TestA'],
    ]),
  ).toEqual(Object.keys(files));
});
