import { groupBy, unique } from '../../core/collections.ts';
import { failedTests, faultOf, isPass, type RunResult } from '../../core/proof/check-outcome.ts';
import type { TestResult } from '../../core/proof/test-result.ts';
import type { Job, NamedCheck, Runner } from './runner.ts';

export interface HeadRun extends NamedCheck {
  result: RunResult;
  /** The files that it was limited to. */
  focus?: string[];
}

/** Finds the file of each of a report's tests. */
export type FilesOf = (tests: TestResult[], focus: string[] | undefined) => Promise<(string | null)[]>;

const identityOf = ({ file, className, suites, name }: TestResult) => [file, className, ...suites, name].join('\0');

/** Runs a check on the change. Only a pass is reused: a failure may be the machine's, and the user may have fixed it. */
export async function runAtHead(
  runner: Runner,
  check: NamedCheck,
  focus: string[] | undefined,
  filesOf: FilesOf,
): Promise<HeadRun> {
  const whole: Job = { ...check, run: 'head' };
  const known = runner.recall(whole);
  if (known) return { ...check, result: known };
  const job = { ...whole, focus };
  let result = focus && runner.recall(job);
  if (!result) {
    result = await retried(runner, job, await runner.run(job), filesOf);
    if (isPass(result)) runner.remember(job, result);
  }
  return { ...check, result, focus };
}

async function retried(runner: Runner, job: Job, first: RunResult, filesOf: FilesOf): Promise<RunResult> {
  let result = first;
  for (let retry = 0; retry < job.check.retries; retry++) {
    const tests = result.report?.tests ?? [];
    if (result.ended !== 'exited' || result.report?.problem || failedTests(tests).length === 0) break;
    const files = job.check.focus
      ? (await filesOf(tests, job.focus)).filter((_, index) => tests[index]?.status === 'failed')
      : [null];
    const focus = files.every((file) => file !== null) ? unique(files) : job.focus;
    const again = await runner.run({ ...job, focus, again: true });
    if (faultOf(again) || again.ended !== 'exited' || !again.report || again.report.problem) break;

    const verdicts = groupBy(again.report.tests, identityOf);
    const passedNow = (test: TestResult) => verdicts.get(identityOf(test))?.every(({ status }) => status === 'passed');
    const merged = tests.map(
      (test): TestResult =>
        test.status === 'failed' && passedNow(test)
          ? { ...test, status: 'passed', failure: undefined, flaky: true }
          : test,
    );
    const recovered = failedTests(merged).length === 0;
    result = { ...result, report: { tests: merged, problem: null } };
    if (!recovered) continue;
    // A test that failed first may have stopped the suite, or what follows it in the command, so all must be seen to pass.
    const whole = focus === job.focus ? again : await runner.run({ ...job, again: true });
    const flaky = new Set(merged.filter((test) => test.flaky).map(identityOf));
    const marked =
      whole.report?.tests.map((test) => (flaky.has(identityOf(test)) ? { ...test, flaky: true } : test)) ?? [];
    result = { ...whole, report: whole.report && { ...whole.report, tests: marked } };
  }
  return result;
}
