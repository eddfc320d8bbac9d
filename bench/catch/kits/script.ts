import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../../test/support/project.ts';
import { indent, type Kit, type Part, usedNames, withoutMarks } from './kit.ts';

function scriptKit(extension: 'js' | 'ts', imports: string, marks: Record<string, string>) {
  const n = extension === 'ts' ? 'n: number' : 'n';
  const declare = (part: Part) => {
    if (typeof part === 'string') return part;
    if ('value' in part) return `export const ${part.name} = ${part.value};`;
    return `export function ${part.name}(${n}) {\n  return ${part.returns};\n}`;
  };
  return {
    source: (module, parts) => ({ [`src/${module}.${extension}`]: `${parts.map(declare).join('\n\n')}\n` }),
    tests(file, tests, { module = file, suite, prelude = '' } = {}) {
      const written = tests
        .map((test) =>
          typeof test === 'string'
            ? test
            : `test${marks[test.mark ?? ''] ?? ''}('${test.name}', () => {\n${indent(test.body)}\n});`,
        )
        .join('\n\n');
      const body = suite ? `describe('${suite}', () => {\n${indent(written)}\n});` : written;
      const used = `import { ${usedNames(body).join(', ')} } from '../src/${module}.${extension}';`;
      return { [`test/${file}.test.${extension}`]: withoutMarks(`${imports}\n${used}\n${prelude}\n${body}\n`) };
    },
    call: (expression) => `${expression};`,
    comment: (text) => `// ${text}`,
    swallow: (statement) => `try {\n  ${statement}\n} catch {}`,
    cart: `export class Cart {
  items = [];
  add(${n}) {
    this.items.push(n);
    return this;
  }
  sum() {
    return this.items.reduce((sum, item) => sum + item, 0);
  }
}

export const newCart = (${n}) => new Cart().add(n);`,
    idleFixture: `let cart;\nbeforeEach(() => {\n  cart = $newCart(1);\n});\ntest('FR-002 sums', () => {\n  cart.add(2).sum();\n});`,
    ownDiscount: `const ownDiscount = (${n}) => n * 2;`,
    countdown: `let left = 3;\nwhile (left !== 0) left = $step(left);`,
    atImport: `function workOutRate() {\n  return 2;\n}\nconst rates = new Map();\nrates.set('usual', workOutRate());\n\nexport const discount = (${n}) => n * rates.get('usual');`,
    dependency: {
      setup: 'npm install --offline --no-package-lock --no-audit --no-fund',
      files: {
        'package.json': '{ "type": "module", "dependencies": { "twice": "file:vendor/twice" } }\n',
        'vendor/twice/package.json': '{ "name": "twice", "version": "1.0.0", "type": "module", "main": "index.js" }\n',
        'vendor/twice/index.js': 'export const twice = (n) => n * 2;\n',
      },
      source: `import { twice } from 'twice';\n\nexport const discount = (${n}) => twice(n);`,
    },
    programs: [],
    probe: 'true',
  } satisfies Partial<Kit>;
}

const asyncDiscount = 'export async function discount(n) {\n  await null;\n  return n * 2;\n}';
const refusingDiscount =
  "export function discount(n) {\n  if (n < 0) throw new RangeError('negative');\n  return n * 2;\n}";
const packageJson = (scripts = {}) => `${JSON.stringify({ type: 'module', scripts }, null, 2)}\n`;
const NODE_TEST = 'node --test --test-reporter=junit --test-reporter-destination=junit.xml';

export const javascript: Kit = {
  ...scriptKit(
    'js',
    "import assert from 'node:assert/strict';\nimport { beforeEach, describe, test } from 'node:test';",
    { skip: '.skip', todo: '.todo' },
  ),
  name: 'javascript',
  files: { 'package.json': packageJson(), 'run-tests.sh': `${NODE_TEST}\n`, '.gitignore': 'node_modules\n' },
  check: { run: 'sh run-tests.sh', focus: `${NODE_TEST} {files}`, report: 'junit.xml' },
  equal: (actual, expected) => `assert.equal(${actual}, ${expected});`,
  exists: (name) => `assert.equal(typeof ${name}, 'function');`,
  present: (expression) => `assert.notEqual(${expression}, undefined);`,
  truthy: (expression) => `assert.ok(${expression});`,
  async: [asyncDiscount, "test('FR-002 doubles', async () => {\n  assert.equal(await $discount(4), 8);\n});"],
  parameterised:
    'for (const [n, twice] of [[1, 2], [4, 8]]) {\n  test(`FR-002 doubles ${n}`, () => assert.equal($discount(n), twice));\n}',
  refusal: [refusingDiscount, 'assert.throws(() => $discount(-1), RangeError);'],
  exit: 'process.exit(0);',
  deselect: { 'run-tests.sh': `${NODE_TEST} test/pricing.test.js\n` },
};

const VITEST = `node ${join(PACKAGE_ROOT, 'node_modules/vitest/vitest.mjs')} run --globals --reporter=junit --outputFile=junit.xml`;

export const typescript: Kit = {
  ...scriptKit('ts', '', { skip: '.skip', todo: '.todo', xfail: '.fails' }),
  name: 'typescript',
  files: { 'package.json': packageJson(), '.gitignore': 'node_modules\n' },
  check: { run: VITEST, focus: `${VITEST} {files}`, report: 'junit.xml' },
  equal: (actual, expected) => `expect(${actual}).toBe(${expected});`,
  exists: (name) => `expect(${name}).toBeDefined();`,
  present: (expression) => `expect(${expression}).toBeDefined();`,
  truthy: (expression) => `expect(${expression}).toBeTruthy();`,
  async: [asyncDiscount, "test('FR-002 doubles', async () => {\n  await expect($discount(4)).resolves.toBe(8);\n});"],
  parameterised:
    "test.each([[1, 2], [4, 8]])('FR-002 doubles %i', (n, twice) => {\n  expect($discount(n)).toBe(twice);\n});",
  refusal: [refusingDiscount, "expect(() => $discount(-1)).toThrow('negative');"],
  deselect: { 'vitest.config.ts': "export default { test: { exclude: ['test/totals.test.ts'] } };\n" },
};
