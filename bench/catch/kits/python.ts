import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { indent, type Kit, type Part, pascal, snake, usedNames, withoutMarks } from './kit.ts';

/** The first Python on the PATH that has pytest, by its real path: a version manager's shim needs the user's HOME. */
function findPython(): string {
  for (const folder of (process.env.PATH ?? '').split(delimiter)) {
    const { status, stdout } = spawnSync(join(folder, 'python3'), [
      '-I',
      '-c',
      'import pytest, sys; print(sys.executable)',
    ]);
    if (status === 0) return stdout.toString().trim();
  }
  return 'python3';
}

const PYTHON = findPython();
const PYTEST = `'${PYTHON}' -m pytest -q -p no:cacheprovider --junitxml=junit.xml`;
const MARKS = {
  skip: '@pytest.mark.skip\n',
  todo: '@pytest.mark.skip(reason="todo")\n',
  xfail: '@pytest.mark.xfail\n',
};
const block = (text: string) => indent(text, '    ');

function declare(part: Part): string {
  if (typeof part === 'string') return part;
  return 'value' in part ? `${part.name} = ${part.value}` : `def ${part.name}(n):\n    return ${part.returns}`;
}

export const python: Kit = {
  name: 'python',
  programs: [],
  probe: `'${PYTHON}' -I -m pytest --version`,
  files: { 'shop/__init__.py': '', '.gitignore': '__pycache__\n' },
  check: { run: PYTEST, focus: `${PYTEST} {files}`, report: 'junit.xml' },
  source: (module, parts) => ({ [`shop/${module}.py`]: `${parts.map(declare).join('\n\n\n')}\n` }),
  tests(file, tests, { module = file, suite, prelude = '' } = {}) {
    const written = tests
      .map((test) =>
        typeof test === 'string'
          ? test
          : `${test.mark ? MARKS[test.mark] : ''}def test_${snake(test.name)}(${suite ? 'self' : ''}):\n${block(test.body)}`,
      )
      .join('\n\n\n');
    const body = suite ? `class Test${pascal(suite)}:\n${block(written)}` : written;
    const names = usedNames(body).join(', ');
    const used = names && `from shop.${module} import ${names}`;
    return { [`tests/test_${file}.py`]: withoutMarks(`import asyncio, os, pytest\n${used}\n${prelude}\n\n${body}\n`) };
  },
  equal: (actual, expected) => `assert ${actual} ${expected === false ? 'is False' : `== ${expected}`}`,
  call: (expression) => expression,
  comment: (text) => `# ${text}`,
  swallow: (statement) => `try:\n    ${statement}\nexcept AssertionError:\n    pass`,
  exists: (name) => `assert callable(${name})`,
  present: (expression) => `assert ${expression} is not None`,
  truthy: (expression) => `assert ${expression}`,
  cart: `class Cart:
    def __init__(self):
        self.items = []

    def add(self, n):
        self.items.append(n)
        return self

    def sum(self):
        return sum(self.items)


def newCart(n):
    return Cart().add(n)`,
  idleFixture:
    '@pytest.fixture\ndef cart():\n    return $newCart(1)\n\n\ndef test_fr_002_sums(cart):\n    cart.add(2).sum()',
  ownDiscount: 'def ownDiscount(n):\n    return n * 2',
  async: [
    'async def discount(n):\n    return n * 2',
    'def test_fr_002_doubles():\n    assert asyncio.run($discount(4)) == 8',
  ],
  parameterised:
    '@pytest.mark.parametrize("n, twice", [(1, 2), (4, 8)])\ndef test_fr_002_doubles(n, twice):\n    assert $discount(n) == twice',
  refusal: [
    'def discount(n):\n    if n < 0:\n        raise ValueError("negative")\n    return n * 2',
    'with pytest.raises(ValueError):\n    $discount(-1)',
  ],
  atImport:
    'def work_out_rate():\n    return 2\n\n\nRATES = {}\nRATES["usual"] = work_out_rate()\n\n\ndef discount(n):\n    return n * RATES["usual"]',
  countdown: 'left = 3\nwhile left != 0:\n    left = $step(left)',
  exit: 'os._exit(0)',
  deselect: { 'conftest.py': 'collect_ignore = ["tests/test_totals.py"]\n' },
  dependency: {
    setup: 'for name in $(cat requirements.txt); do cp vendor/$name.py .; done',
    files: { 'requirements.txt': 'twice\n', 'vendor/twice.py': 'def twice(n):\n    return n * 2\n' },
    source: 'from twice import twice\n\n\ndef discount(n):\n    return twice(n)',
  },
};
