/** One test case of a JUnit report. */
export interface TestResult {
  name: string;
  /** Enclosing suites, outermost first, without the names of files. */
  suites: string[];
  /** The report's `classname`, which each runner fills in its own way. */
  className: string;
  /** Relative to the repository, when the report lets it be known. */
  file: string | null;
  /** Todo and expected-failure tests count as skipped. */
  status: 'passed' | 'failed' | 'skipped';
  failure?: { element: 'failure' | 'error'; type: string; message: string; detail: string };
  /** The runner retried it, and then it passed. */
  flaky?: boolean;
  seconds: number | null;
}

export const fullNameOf = ({ suites, name }: Pick<TestResult, 'suites' | 'name'>): string =>
  [...suites, name].join(' > ');

/** The function behind `test_x[1]`, `x(int)[1]`, `TestX/case` or `tests::x`. */
export const functionOf = (name: string): string => /^(?:\w+::)*([\p{L}\p{N}_$]+)(?=$|[[(/])/u.exec(name)?.[1] ?? name;
