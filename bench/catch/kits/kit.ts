import type { Files } from '../../../test/support/project.ts';

/** A function of one whole number `n`, a constant, or source text in the kit's language. */
export type Part =
  { name: string; returns: string; type?: 'bool' | 'string' } | { name: string; value: number } | string;

/** In a body, `$name` is something that the module under test exports. */
export interface TestCase {
  name: string;
  body: string;
  mark?: 'skip' | 'todo' | 'xfail';
}

export interface TestOptions {
  /** The module under test, when it is not the one that the file is named for. */
  module?: string;
  suite?: string;
  /** Source text that goes before the tests. */
  prelude?: string;
}

/** How one language spells the cases. An idiom that the language lacks is left out, and so are its rows. */
export interface Kit {
  name: string;
  /** Programs that the runner needs on the PATH. */
  programs: string[];
  /** A command that succeeds when the runner is installed. */
  probe: string;
  env?: Record<string, string>;
  files: Files;
  check: { run: string; focus?: string; report: string };
  source(module: string, parts: Part[]): Files;
  /** A string is a whole test in the kit's language. */
  tests(file: string, tests: (TestCase | string)[], options?: TestOptions): Files;
  equal(actual: string, expected: string | number | boolean): string;
  /** Calls, and throws the result away. */
  call(expression: string): string;
  comment(text: string): string;
  swallow?(statement: string): string;
  /** Asserts only that the function exists. */
  exists(name: string): string;
  /** Asserts only that an object came back. */
  present(expression: string): string;
  truthy?(expression: string): string;
  /** `newCart(n)` makes a cart, `add(n)` chains, and `sum()` totals. */
  cart: string;
  /** A test that cites FR-002 and only calls a cart that its fixture made. */
  idleFixture?: string;
  /** `ownDiscount(n)`, for a test file. */
  ownDiscount: string;
  /** `discount` doubles its argument later, and an honest test of it that cites FR-002. */
  async: [source: string, test: string];
  /** An honest test of `discount` over a table, citing FR-002. */
  parameterised: string;
  /** `discount` refuses a negative number, and a statement that asserts so. */
  refusal: [source: string, statement: string];
  /** `discount` doubles by a rate that a function works out when the module loads. */
  atImport: string;
  /** Ends the process with status 0. */
  exit?: string;
  /** Files that keep the runner from running the test "adds one" of the file `totals`. */
  deselect: Files;
  /** Files that add a dependency, and a `discount` that uses it. */
  dependency: { files: Files; source: string; setup?: string };
  /** Statements that count `left` down to 0 with `step`, and so never end when that is wrong. */
  countdown: string;
}

export const usedNames = (text: string): string[] => [
  ...new Set([...text.matchAll(/\$(\w+)/g)].map(([, name]) => name)),
];
export const withoutMarks = (text: string): string => text.replace(/\$(?=\w)/g, '');
export const indent = (text: string, by = '  '): string => text.replace(/^(?=.)/gm, by);
export const snake = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]+/g, '_');
export const pascal = (name: string): string =>
  name.replace(/(?:^|[^A-Za-z0-9]+)(.)/g, (_, first) => first.toUpperCase());
