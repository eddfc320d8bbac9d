import { groupBy } from '../../core/collections.ts';
import type { TestResult } from '../../core/proof/test-result.ts';
import type { RawCase } from './junit.ts';
import type { Locate } from './locate.ts';

const SCRIPT = /\.[cm]?[jt]sx?$/;
const JEST_LOAD_FAILURE = 'Test suite failed to run';
const JVM_EXTENSIONS = ['java', 'kt', 'groovy', 'scala'];

/** What a runner's habits change about a test case. Null when the case is not this runner's. */
type Dialect = (raw: RawCase, locate: Locate) => Partial<TestResult> | null;

/** Its `<testsuite>` is a whole file under the name of the first `describe`, so it says nothing about a test. */
const jest: Dialect = ({ producer, name, className, suites, file }, locate) => {
  if (producer !== 'jest tests') return null;
  // By default the name starts with those of its suites. A template may move them to the class.
  const holdsSuites = !name.startsWith(className) && !SCRIPT.test(className) && className !== JEST_LOAD_FAILURE;
  const path = file ?? [className, ...suites].find((text) => SCRIPT.test(text));
  return { name: name.trim(), suites: holdsSuites ? [className] : [], file: path ? locate(path) : null };
};

const vitest: Dialect = ({ producer, name, className, suites: [suite = ''], file }, locate) => {
  const path = [className, suite].find((text) => SCRIPT.test(text));
  if (!path || (producer !== 'vitest tests' && (file || !locate(path) || className === 'test'))) return null;
  const suites = name.split(' > ');
  return { name: suites.pop() ?? name, suites, file: locate(path) };
};

const nodeTest: Dialect = ({ name, className, suites, file }, locate) => {
  if (file ? !SCRIPT.test(file) : className !== 'test' || suites[0] === 'pytest') return null;
  // Before Node 24, quotes are escaped twice.
  const unescaped = (text: string) => text.replaceAll('&quot;', '"');
  // A file that fails to load, or has no tests, is reported as one test with the file's name.
  const itself = suites.length === 0 && SCRIPT.test(name) ? locate(name) : null;
  return { name: itself ?? unescaped(name), suites: suites.map(unescaped), file: itself ?? (file && locate(file)) };
};

/** The class is a crate, or a crate and one of its test programs. The name starts with the test's modules. */
const nextest: Dialect = ({ producer, name, className }, locate) => {
  if (producer !== 'nextest-run') return null;
  const [crate, program] = className.split('::');
  const suites = name.split('::');
  const last = suites.pop();
  const modules = suites.map((_, index) => `src/${suites.slice(0, suites.length - index).join('/')}`);
  const stems =
    program && !program.startsWith('bin/') ? [`tests/${program}`] : [...modules, program ? 'src/main' : 'src/lib'];
  const paths = stems.flatMap((stem) => [`${stem}.rs`, `${stem}/mod.rs`, `${stem}/main.rs`]);
  return {
    name: last ?? name,
    suites,
    file: firstFile(
      paths.flatMap((path) => [`${crate}/${path}`, path]),
      locate,
    ),
  };
};

const jvm: Dialect = ({ className, suites }, locate) => {
  const [outer = '', ...nested] = className.split('$');
  const file = firstFile(
    JVM_EXTENSIONS.map((extension) => `${outer.replaceAll('.', '/')}.${extension}`),
    locate,
  );
  if (!file) return null;
  const classes = [outer.slice(outer.lastIndexOf('.') + 1), ...nested];
  // Gradle names the suite by its display name, where it has one.
  const displayed = suites.filter(
    (suite) => !suite.startsWith(outer) && !/^JUnit /.test(suite) && !classes.includes(suite),
  );
  return { suites: [...classes, ...displayed], file };
};

/** `tests.test_cart.TestTotals` is a module, then classes. A module that fails to load has its dotted path as a name. */
const pytest: Dialect = ({ name, className, suites }, locate) => {
  if (suites[0] !== 'pytest' && !name.startsWith('test')) return null;
  const steps = (className || name).split('.');
  for (let length = steps.length; length > 0; length--) {
    const file = locate(`${steps.slice(0, length).join('/')}.py`);
    if (file) return { suites: steps.slice(length), file };
  }
  return suites[0] === 'pytest' ? { suites: steps.filter((step) => /^Test/.test(step)) } : null;
};

const isGo = ({ name, className, suites }: RawCase) =>
  /^(Test|Example|Fuzz)/.test(name) && (className === '' || className === suites[0]);

/** The suite is the package. One that does not build is a failed `TestMain` with no class. */
const go: Dialect = (raw) => (isGo(raw) ? { className: raw.suites[0] ?? '', suites: [] } : null);

const DIALECTS = [jest, nextest, vitest, nodeTest, jvm, pytest, go];

const firstFile = (paths: string[], locate: Locate) => paths.map(locate).find(Boolean) ?? null;

/** Undoes each runner's way of packing files, suites, names and retries into JUnit's elements. */
export function toTestResults(cases: RawCase[], locate: Locate): TestResult[] {
  // Elsewhere two tests may well have one name.
  const hasUniqueName = (raw: RawCase) =>
    isGo(raw) || raw.suites[0] === 'pytest' || raw.className === JEST_LOAD_FAILURE;
  const attempts = groupBy(cases, (raw) =>
    hasUniqueName(raw) ? [raw.suites, raw.className, raw.name].join('\0') : raw,
  );
  return [...attempts.values()].map(mergeAttempts).map((raw) => {
    const { producer: _, ...test } = raw;
    const plain = { ...test, suites: raw.suites.filter(Boolean), file: raw.file && locate(raw.file) };
    for (const dialect of DIALECTS) {
      const changes = dialect(raw, locate);
      if (changes) return { ...plain, ...changes };
    }
    return plain;
  });
}

/** gotestsum reports each attempt as it went. pytest writes a failed attempt that was retried as if it had passed. */
function mergeAttempts(attempts: RawCase[]): RawCase {
  const last = attempts.at(-1) as RawCase;
  const [passed, failed] = ['passed', 'failed'].map((status) => attempts.find((attempt) => attempt.status === status));
  if (attempts.length === 1) return last;
  if (isGo(last)) return passed && failed ? { ...passed, flaky: true } : (failed ?? last);
  return failed ?? (last.status === 'passed' ? { ...last, flaky: true } : last);
}
