import type { TestResult } from '../../core/proof/test-result.ts';
import type { RawCase } from './junit.ts';
import type { Locate } from './locate.ts';

const SCRIPT = /\.[cm]?[jt]sx?$/;
const JVM_EXTENSIONS = ['java', 'kt', 'groovy', 'scala'];

type Identity = Pick<TestResult, 'name' | 'suites' | 'file'>;

/** Undoes each runner's way of packing a file, suites and a name into JUnit's attributes. */
export function toTestResult({ producer, ...raw }: RawCase, locate: Locate): TestResult {
  const file = raw.file === null ? null : locate(raw.file);
  const test = { ...raw, file, suites: raw.suites.filter((suite) => suite && !(SCRIPT.test(suite) && locate(suite))) };
  const identity =
    raw.className === 'test' && raw.suites[0] !== 'pytest' && !producer
      ? nodeTest(test, locate)
      : (vitest(test, locate) ?? python(test, locate) ?? jvm(test, locate) ?? others(test, producer));
  return { ...test, ...identity, file: file ?? identity.file };
}

function nodeTest({ name, suites }: TestResult, locate: Locate): Identity {
  // It escapes quotes twice.
  const unescaped = (text: string) => text.replaceAll('&quot;', '"');
  // A file that fails to load, or has no tests, is reported as one test with the file's name.
  const file = suites.length === 0 && SCRIPT.test(name) ? locate(name) : null;
  return { name: unescaped(name), suites: suites.map(unescaped), file };
}

function vitest({ name, className }: TestResult, locate: Locate): Identity | null {
  if (!SCRIPT.test(className) || (className === name && !locate(className))) return null;
  const suites = name.split(' > ');
  return { name: suites.pop() ?? name, suites, file: locate(className) };
}

/** `tests.test_cart.TestTotal` is a module, then classes. A module that fails to load has its dotted path as a name. */
function python({ name, className }: TestResult, locate: Locate): Identity | null {
  const steps = (className || name).split('.');
  for (let length = steps.length; length > 0; length--) {
    const file = locate(`${steps.slice(0, length).join('/')}.py`);
    if (file) return { name, suites: steps.slice(length), file };
  }
  return null;
}

function jvm({ name, className, suites }: TestResult, locate: Locate): Identity | null {
  const [outer = '', ...nested] = className.split('$');
  const path = outer.replaceAll('.', '/');
  const file = JVM_EXTENSIONS.map((extension) => locate(`${path}.${extension}`)).find(Boolean);
  if (!file) return null;
  // Gradle names the suite by its display name, where it has one.
  const displayed = suites.filter((suite) => !suite.startsWith(outer) && !/^JUnit /.test(suite));
  const classes = [outer.slice(outer.lastIndexOf('.') + 1), ...nested];
  return { name, suites: [...classes, ...displayed.filter((suite) => !classes.includes(suite))], file };
}

function others({ name, className, suites }: TestResult, producer: string): Identity {
  // gotestsum and nextest repeat the package as the suite; pytest's one suite is its own name.
  const named = suites.filter((suite) => suite !== 'pytest' && (producer === 'jest tests' || suite !== className));
  return { name: name.trim(), suites: named.filter((suite) => suite !== 'undefined'), file: null };
}
