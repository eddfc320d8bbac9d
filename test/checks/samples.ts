import type { Files } from '../support/project.ts';

/** For each runner, a project with a test of every kind that the runner knows. */

const scriptTests = (
  header: string,
  expectation: (actual: string, wanted: string) => string,
  extra: string,
) => `${header}
describe('cart', () => {
  describe('FR-001 "totals" & <more>', () => {
    test('adds', () => { ${expectation('1 + 1', '2')} });
    test('fails', () => { ${expectation("'\\u0000\\u001b[31m]]>'", "'b'")} });
  });
  test.skip('skipped', () => {});
  test.todo('todo');
});
${extra}
`;
const expects = (actual: string, wanted: string) => `expect(${actual}).toBe(${wanted});`;
const manifest = (test: string, ...packages: string[]) =>
  JSON.stringify({ scripts: { test }, devDependencies: Object.fromEntries(packages.map((name) => [name, '*'])) });

const jest = (...packages: string[]): Files => ({
  'package.json': manifest('jest', 'jest', ...packages),
  'test/cart.test.js': scriptTests('', expects, "test.failing('expected failure', () => { throw new Error(); });"),
  'test/broken.test.js': "require('./absent.js');",
});

const JAVA = {
  'src/test/java/shop/CartTest.java': `package shop;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
class CartTest {
  @Test void adds() { assertEquals(2, 1 + 1); }
  @Test void fails() { assertEquals("b", "\\u0000\\u001b]]>"); }
  @Test void crashes() { throw new IllegalStateException("no"); }
  @Test @Disabled void skipped() {}
  @Nested @DisplayName("FR-001 totals") class Totals { @Test @DisplayName("rounds up") void rounds() {} }
}
`,
};
const plugin = (name: string, version: string) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;

export const SAMPLES = {
  node: {
    'package.json': manifest('node --test'),
    'test/cart.test.mjs': scriptTests(
      "import assert from 'node:assert'; import { describe, test } from 'node:test';",
      (actual, wanted) => `assert.equal(${actual}, ${wanted});`,
      `test('expected failure', { todo: true }, () => assert.fail());
describe('unfinished', { todo: true }, () => { test('inside todo', () => {}); });
test('parent', async (t) => { await t.test('child', () => {}); assert.fail('after its child'); });`,
    ),
    'test/broken.test.mjs': "import './absent.js';",
  },
  vitest: {
    'package.json': JSON.stringify({ workspaces: ['packages/*'], scripts: { test: 'npm test --workspaces' } }),
    'packages/api/package.json': '{}',
    'packages/api/test/cart.test.js': '',
    'packages/web/package.json': manifest('vitest', 'vitest'),
    'packages/web/test/cart.test.js': scriptTests("import { describe, expect, test } from 'vitest';", expects, ''),
    'packages/web/test/broken.test.js': "import './absent.js';",
  },
  jest: jest(),
  'jest-junit': jest('jest-junit'),
  pytest: {
    'pyproject.toml': '[tool.pytest.ini_options]\naddopts = "-x"\n',
    'tests/test_broken.py': 'import absent\n',
    'tests/test_cart.py': `import pytest
class TestTotals:
    def test_fails(self): assert "\\x00\\x1b]]>" == "b"
    def test_adds(self): pass
@pytest.mark.parametrize("price", [1.5])
def test_prices(price): pass
@pytest.mark.skip
def test_skipped(): pass
@pytest.mark.xfail
def test_expected_failure(): assert False
@pytest.fixture
def database():
    yield
    raise RuntimeError("teardown")
def test_teardown(database): pass
`,
  },
  go: {
    'go.mod': 'module example.com/shop\n\ngo 1.20\n',
    'broken/broken_test.go': 'package broken\nimport "testing"\nfunc TestAbsent(t *testing.T) { absent() }\n',
    'cart/cart_test.go': `package cart
import ("os"; "testing")
func TestTotals(t *testing.T) {
  t.Run("adds up", func(t *testing.T) {})
  t.Run("fails", func(t *testing.T) { t.Error("got \\x00\\x1b]]>") })
}
func TestSkipped(t *testing.T) { t.Skip() }
func TestFlaky(t *testing.T) { if os.Mkdir("tried", 0o700) == nil { t.Fail() } }
`,
  },
  nextest: {
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    '.config/nextest.toml': '[profile.default]\nretries = 1\n',
    'src/lib.rs': '',
    'tests/cart.rs': `mod totals {
  #[test] fn adds() {}
  #[test] fn fails() { assert_eq!(1, 2); }
}
#[test] fn flaky() { assert!(std::fs::create_dir("tried").is_err()); }
#[test] #[ignore] fn skipped() {}
`,
  },
  gradle: {
    ...JAVA,
    'build.gradle': `plugins { id 'java' }
dependencies {
  testImplementation fileTree('/usr/share/java') {
    include 'junit-jupiter-api.jar', 'junit-jupiter-engine.jar', 'junit-jupiter-params.jar', 'opentest4j.jar', 'apiguardian-api.jar'
    include 'junit-platform-commons.jar', 'junit-platform-engine.jar', 'junit-platform-launcher.jar'
  }
}
test { useJUnitPlatform() }
`,
  },
  // Debian's own repository, which has a Surefire that reruns tests under JUnit 4 only.
  surefire: {
    '.mvn/maven.config': '--offline -Dmaven.repo.local=/usr/share/maven-repo -Dsurefire.rerunFailingTestsCount=1',
    'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
<build><plugins>${plugin('resources', '3.3.0')}${plugin('compiler', '3.10.1')}${plugin('surefire', '2.22.3')}</plugins></build></project>`,
    'src/test/java/shop/CartTest.java': `package shop;
import static org.junit.Assert.*;
import org.junit.*;
public class CartTest {
  static int tries;
  @Test public void adds() {}
  @Test public void fails() { assertEquals("b", "\\u0000\\u001b]]>"); }
  @Test public void crashes() { throw new IllegalStateException("no"); }
  @Test public void flaky() { assertTrue(tries++ > 0); }
  @Test @Ignore public void skipped() {}
}
`,
  },
} satisfies Record<string, Files>;
