import { failedTests, faultOf } from '../../core/proof/check-outcome.ts';
import type { Test } from '../../core/proof/locate.ts';
import { baseTree, type Context, filesOf } from './context.ts';
import type { HeadRun } from './head.ts';
import type { Runner } from './runner.ts';
import { runTrial } from './trial.ts';

/** Those of these tests that fail on the base too. */
export async function failingOnBase({ runner, sources, heads }: Context, tests: Test[]): Promise<Set<Test>> {
  const failing = new Set<Test>();
  for (const head of heads) {
    const own = tests.filter(
      ({ check, file }) => check === head.name && sources.changed.get(file ?? '')?.status !== 'added',
    );
    if (own.length === 0) continue;
    const trial = await runTrial(runner, head, {
      run: 'base',
      tree: baseTree(sources),
      files: filesOf(own),
      sought: [],
    });
    const keys = new Set(failedTests(trial.tests).map(({ key }) => key));
    for (const test of own) if (keys.has(test.key)) failing.add(test);
  }
  return failing;
}

/** For a check that failed with no failed test to name: whether the base ends with the same status and words. */
export async function failsAlikeOnBase(runner: Runner, { result, focus, ...check }: HeadRun): Promise<boolean> {
  if (result.ended !== 'exited' || result.exitCode === 0 || faultOf(result) || result.report || !result.output.trim())
    return false;
  const onBase = await runner.run({ ...check, run: 'base' });
  const wordsOf = (output: string) => output.replace(/\d+/g, '0').split('\n').sort().join('\n');
  return (
    onBase.ended === 'exited' &&
    onBase.exitCode === result.exitCode &&
    wordsOf(onBase.output) === wordsOf(result.output)
  );
}
