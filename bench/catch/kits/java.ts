import { indent, type Kit, type Part, pascal, snake, usedNames, withoutMarks } from './kit.ts';

const JARS = [
  ...['api', 'engine', 'params'].map((name) => `junit-jupiter-${name}`),
  ...['commons', 'console', 'engine', 'launcher', 'reporting'].map((name) => `junit-platform-${name}`),
  ...[
    'opentest4j',
    'opentest4j-reporting-events',
    'opentest4j-reporting-schema',
    'apiguardian-api',
    'picocli',
    'univocity-parsers',
  ],
].map((name) => `/usr/share/java/${name}.jar`);

const runTests = (options = '') => `set -e
jars=${JARS.join(':')}
javac -J-XX:TieredStopAtLevel=1 -cp $jars -d out $(find src $(cat libraries.txt) -name '*.java')
java -XX:TieredStopAtLevel=1 -cp $jars:out org.junit.platform.console.ConsoleLauncher --scan-classpath out --reports-dir reports ${options}
`;

function declare(part: Part): string {
  if (typeof part === 'string') return part;
  if ('value' in part) return `public static final int ${part.name} = ${part.value};`;
  const type = { bool: 'boolean', string: 'String', int: 'int' }[part.type ?? 'int'];
  return `public static ${type} ${part.name}(int n) {\n  return ${part.returns};\n}`;
}

const TEST_IMPORTS = `import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;`;

export const java: Kit = {
  name: 'java',
  programs: ['java', 'javac', 'find'],
  probe: `javac -version && ls ${JARS.join(' ')}`,
  files: { 'run-tests.sh': runTests(), 'libraries.txt': '' },
  check: { run: 'sh run-tests.sh', report: 'reports/*.xml' },
  source: (module, parts) => ({
    [`src/main/java/shop/${pascal(module)}.java`]: `package shop;\n\npublic class ${pascal(module)} {\n${indent(parts.map(declare).join('\n\n'))}\n}\n`,
  }),
  tests(file, tests, { module = file, suite, prelude = '' } = {}) {
    const written = tests
      .map((test) =>
        typeof test === 'string'
          ? test
          : `@Test ${test.mark ? '@Disabled ' : ''}void ${snake(test.name)}() {\n${indent(test.body)}\n}`,
      )
      .join('\n\n');
    const body = suite ? `@Nested class ${pascal(suite)} {\n${indent(written)}\n}` : written;
    const used = usedNames(body).map((name) => `import static shop.${pascal(module)}.${name};\n`);
    const text = `package shop;\n\n${used.join('')}${TEST_IMPORTS}\n\nclass ${pascal(file)}Test {\n${prelude}\n${indent(body)}\n}\n`;
    return { [`src/test/java/shop/${pascal(file)}Test.java`]: withoutMarks(text) };
  },
  equal: (actual, expected) => `assertEquals(${expected}, ${actual});`,
  call: (expression) => `${expression};`,
  comment: (text) => `// ${text}`,
  swallow: (statement) => `try {\n  ${statement}\n} catch (AssertionError ignored) {}`,
  exists: (name) => `assertDoesNotThrow(() -> Pricing.class.getMethod("${name.slice(1)}", int.class));`,
  present: (expression) => `assertNotNull(${expression});`,
  cart: `public static class Cart {
  private int total;

  public Cart add(int n) {
    total += n;
    return this;
  }

  public int sum() {
    return total;
  }
}

public static Cart newCart(int n) {
  return new Cart().add(n);
}`,
  idleFixture:
    'Pricing.Cart cart;\n@BeforeEach void fill() {\n  cart = $newCart(1);\n}\n@Test void fr_002_sums() {\n  cart.add(2).sum();\n}',
  ownDiscount: 'static int ownDiscount(int n) { return n * 2; }',
  async: [
    'public static java.util.concurrent.CompletableFuture<Integer> discount(int n) {\n  return java.util.concurrent.CompletableFuture.supplyAsync(() -> n * 2);\n}',
    '@Test @DisplayName("FR-002 doubles") void doubles() throws Exception {\n  assertEquals(8, $discount(4).get());\n}',
  ],
  parameterised:
    '@ParameterizedTest @CsvSource({"1,2", "4,8"})\nvoid fr002Doubles(int n, int twice) {\n  assertEquals(twice, $discount(n));\n}',
  refusal: [
    'public static int discount(int n) {\n  if (n < 0) throw new IllegalArgumentException("negative");\n  return n * 2;\n}',
    'assertThrows(IllegalArgumentException.class, () -> $discount(-1));',
  ],
  atImport:
    'static final int RATE;\nstatic {\n  RATE = workOutRate();\n}\nstatic int workOutRate() {\n  return 2;\n}\npublic static int discount(int n) {\n  return n * RATE;\n}',
  countdown: 'int left = 3;\nwhile (left != 0) left = $step(left);',
  exit: 'System.exit(0);',
  deselect: { 'run-tests.sh': runTests('--exclude-classname .*TotalsTest') },
  dependency: {
    files: {
      'libraries.txt': 'vendor/twice\n',
      'vendor/twice/Twice.java':
        'package twice;\npublic class Twice { public static int of(int n) { return n * 2; } }\n',
    },
    source: 'public static int discount(int n) {\n  return twice.Twice.of(n);\n}',
  },
};
