import { count, listSome } from '../words.ts';
import type { CheckOutcome } from './evidence.ts';
import { summaryOf } from './failure.ts';
import type { Test } from './locate.ts';
import type { TestResult } from './test-result.ts';
import { fullNameOf } from './test-result.ts';

/** One run of one check. */
export interface RunResult {
  ended: 'exited' | 'timed_out' | 'setup_failed' | 'before_failed';
  exitCode: number | null;
  durationMs: number;
  output: string;
  /** Null when the check names no report. */
  report: { tests: TestResult[]; problem: { cause: string } | null } | null;
}

const MOST_FAILED_TESTS = 50;

export const failedTests = <T extends TestResult>(tests: T[]): T[] => tests.filter(({ status }) => status === 'failed');

/** Why the run never reached its tests, or null when it did. */
export function faultOf({ ended, exitCode }: RunResult): string | null {
  if (ended === 'setup_failed') return '`setup` failed.';
  if (ended === 'before_failed') return 'Its `before` command failed.';
  return exitCode === 126 || exitCode === 127 ? `Its command could not be started (exit status ${exitCode}).` : null;
}

export const isPass = (run: RunResult): boolean =>
  run.ended === 'exited' &&
  run.exitCode === 0 &&
  !run.report?.problem &&
  failedTests(run.report?.tests ?? []).length === 0;

/** `inherited` are the failed tests that fail on the base too. */
export function outcomeOfCheck(
  run: RunResult,
  tests: Test[],
  inherited: ReadonlySet<Test>,
): Omit<CheckOutcome, 'name' | 'required' | 'focused'> {
  const failed = failedTests(tests);
  const own = failed.filter((test) => !inherited.has(test));
  const shown = own.length > 0 ? own : failed;
  const executed =
    run.report && tests.filter(({ status, standsForFile }) => status !== 'skipped' && !standsForFile).length;
  const [result, cause] = resultOf(run, shown, executed);
  return {
    result,
    cause,
    exit_code: run.exitCode,
    executed,
    failed_tests: shown
      .slice(0, MOST_FAILED_TESTS)
      .map((test) => ({ name: fullNameOf(test), file: test.file, message: summaryOf(test) })),
    inherited: failed.length > 0 && own.length === 0,
    output: result === 'pass' ? '' : run.output,
  };
}

function resultOf(run: RunResult, failed: Test[], executed: number | null): [CheckOutcome['result'], string] {
  if (run.ended === 'timed_out')
    return ['fail', `It was still running after ${Math.round(run.durationMs / 1000)} s, and was stopped.`];
  const fault = faultOf(run);
  if (fault) return ['fail', fault];
  if (failed.length > 0)
    return ['fail', `${count(failed.length, 'test')} failed: ${listSome(failed.map(fullNameOf), 3)}.`];
  if (run.exitCode !== 0)
    return ['fail', run.exitCode === null ? 'A signal ended it.' : `It exited with status ${run.exitCode}.`];
  if (run.report?.problem) return ['unverified', run.report.problem.cause];
  return executed === 0 ? ['unverified', 'It ran no test.'] : ['pass', ''];
}
