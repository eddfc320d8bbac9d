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
