import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { indent, type Kit, type Part, pascal, withoutMarks } from './kit.ts';

const GOTESTSUM = 'gotestsum --junitfile junit.xml -- -count=1';
const GO_MOD = 'module example.com/shop\n\ngo 1.19\n';
const fail = (condition: string) => `if ${condition} {\n\tt.Fatal("wrong")\n}`;

function declare(part: Part): string {
  if (typeof part === 'string') return part;
  if ('value' in part) return `const ${part.name} = ${part.value}`;
  return `func ${part.name}(n int) ${part.type ?? 'int'} {\n\treturn ${part.returns}\n}`;
}

function file(code: string, packages: string[]): string {
  const imports = packages.filter((path) => new RegExp(`\\b${path.replace(/.*\//, '')}\\.`).test(code));
  return `package shop\n\n${imports.map((path) => `import "${path}"\n`).join('')}\n${code}\n`;
}

export const go: Kit = {
  name: 'go',
  programs: ['go', 'gotestsum'],
  probe: 'go version && gotestsum --version',
  // Each project has a HOME of its own, and would compile the standard library again.
  env: { GOCACHE: join(tmpdir(), 'go-cache'), GOTOOLCHAIN: 'local', GOPROXY: 'off', CGO_ENABLED: '0' },
  files: { 'go.mod': GO_MOD, 'run-tests.sh': `${GOTESTSUM} ./...\n` },
  check: { run: 'sh run-tests.sh', focus: `${GOTESTSUM} {packages}`, report: 'junit.xml' },
  source: (module, parts) => ({
    [`shop/${module}.go`]: file(parts.map(declare).join('\n\n'), ['errors', 'example.com/twice']),
  }),
  tests(name, tests, { suite, prelude = '' } = {}) {
    const written = tests.map((test) => {
      if (typeof test === 'string') return test;
      const body = `(t *testing.T) {\n${test.mark ? '\tt.Skip()\n' : ''}${indent(test.body, '\t')}\n}`;
      return suite ? `t.Run("${test.name}", func${body})` : `func Test${pascal(test.name)}${body}`;
    });
    const body = suite
      ? `func Test${pascal(suite)}(t *testing.T) {\n${indent(written.join('\n'), '\t')}\n}`
      : written.join('\n\n');
    return { [`shop/${name}_test.go`]: withoutMarks(file(`${prelude}\n${body}`, ['fmt', 'syscall', 'testing'])) };
  },
  equal: (actual, expected) => `if got := ${actual}; got != ${expected} {\n\tt.Errorf("got %v", got)\n}`,
  call: (expression) => `_ = ${expression}`,
  comment: (text) => `// ${text}`,
  swallow: (statement) => statement.replace('t.Errorf', 't.Logf'),
  exists: (name) => `var function any = ${name}\n${fail('function == nil')}`,
  present: (expression) => fail(`${expression} == nil`),
  cart: `type Cart struct{ total int }

func newCart(n int) *Cart {
	return new(Cart).add(n)
}

func (c *Cart) add(n int) *Cart {
	c.total += n
	return c
}

func (c *Cart) sum() int {
	return c.total
}`,
  ownDiscount: 'func ownDiscount(n int) int { return n * 2 }',
  async: [
    'func discount(n int) <-chan int {\n\tout := make(chan int, 1)\n\tgo func() { out <- n * 2 }()\n\treturn out\n}',
    `func TestFR002Doubles(t *testing.T) {\n${fail('<-discount(4) != 8')}\n}`,
  ],
  parameterised: `func TestDiscount(t *testing.T) {
	for _, c := range []struct{ n, twice int }{{1, 2}, {4, 8}} {
		t.Run(fmt.Sprintf("FR-002 doubles %d", c.n), func(t *testing.T) {\n${fail('discount(c.n) != c.twice')}\n})
	}
}`,
  refusal: [
    'func discount(n int) (int, error) {\n\tif n < 0 {\n\t\treturn 0, errors.New("negative")\n\t}\n\treturn n * 2, nil\n}',
    fail('_, err := discount(-1); err == nil'),
  ],
  atImport:
    'var rates = map[string]int{}\n\nfunc init() {\n\trates["usual"] = workOutRate()\n}\n\nfunc workOutRate() int {\n\treturn 2\n}\n\nfunc discount(n int) int {\n\treturn n * rates["usual"]\n}',
  countdown: 'left := 3\nfor left != 0 {\n\tleft = step(left)\n}',
  exit: 'syscall.Exit(0)',
  deselect: { 'run-tests.sh': `${GOTESTSUM} -run FR ./...\n` },
  dependency: {
    files: {
      'go.mod': `${GO_MOD}\nrequire example.com/twice v0.0.0\n\nreplace example.com/twice => ./third_party/twice\n`,
      'third_party/twice/go.mod': 'module example.com/twice\n\ngo 1.19\n',
      'third_party/twice/twice.go': 'package twice\n\nfunc Of(n int) int { return n * 2 }\n',
    },
    source: 'func discount(n int) int {\n\treturn twice.Of(n)\n}',
  },
};
