import { faultOf, type RunResult } from './check-outcome.ts';
import type { TestOutcome } from './evidence.ts';
import { failureKindOf, missesResult, outcomeOf, summaryOf } from './failure.ts';
import { failedInHook } from './failure-place.ts';
import { failedUnderGuard } from './guards.ts';
import type { Test } from './locate.ts';
import { wouldCompare } from './missed-result.ts';

/** What one proof run showed of one test. */
export interface Sighting {
  outcome: TestOutcome;
  /** The failure's message, or why the test is absent. */
  message: string;
  /** The run never reached the tests, so it says nothing about the change. */
  broken: boolean;
  /** How it crashed: for want of a result that it was going to compare, or on some other error of running code. */
  crash?: 'absent_result' | 'error';
  /** It objected inside a loop over a result of new code, or under a condition on one. */
  guarded?: boolean;
}

/** `text` is that of the test's file, and `newFunctions` are those that returned a stand-in in this run. */
export function sightingOf(
  test: Test,
  text: string,
  isProductFile: (path: string) => boolean,
  newFunctions: ReadonlySet<string>,
): Sighting {
  const { failure, declaration } = test;
  const seen = { outcome: outcomeOf(test, isProductFile), message: summaryOf(test), broken: false };
  if (!failure) return seen;
  const kind = failureKindOf(failure, isProductFile);
  if (kind === 'environment') return { ...seen, broken: true };
  if (declaration && failedInHook(declaration, text, failure.detail)) return { ...seen, outcome: 'crashed' };
  if (declaration && missesResult(failure) && wouldCompare(declaration, text, failure.detail))
    return { ...seen, crash: 'absent_result' };
  if (kind === 'expectation' && declaration && newFunctions.size > 0)
    return { ...seen, guarded: failedUnderGuard(declaration, text, failure.detail, newFunctions) };
  return kind === 'thrown' || kind === 'null' ? { ...seen, crash: 'error' } : seen;
}

/** Why a run says nothing of a test. `reported` are the tests that it does speak of. */
export function absenceOf({ file }: Test, result: RunResult, reported: Test[]): Sighting {
  const fault = faultOf(result);
  if (fault) return { outcome: 'absent', message: fault, broken: true };
  if (result.ended === 'timed_out')
    return { outcome: 'absent', message: 'the run hung, and was stopped.', broken: false };
  if (reported.some((each) => each.standsForFile && each.status === 'failed' && each.file === file))
    return { outcome: 'crashed', message: 'its file did not load.', broken: false };
  return {
    outcome: 'absent',
    message: 'it was not in the report.',
    broken: result.exitCode === 0 && Boolean(result.report?.problem),
  };
}
