import { type CheckRun, runCheck } from '../../checks/run-check.ts';
import { unique } from '../../core/collections.ts';
import type { Check, Config } from '../../core/config/config.ts';
import { summaryOf } from '../../core/proof/failure.ts';
import { count, listSome } from '../../core/words.ts';
import type { Repository } from '../../git/repository.ts';
import { snapshotWorkingTree } from '../../git/snapshot.ts';
import type { Watch } from '../judge.ts';
import type { Diagnosis } from './diagnosis.ts';

const OUTPUT_LINES = 12;
const MOST_CAUSES = 3;

/** Runs each check once on the working tree, as an audit would, and says whether it works there. */
export async function tryChecks(repo: Repository, config: Config, head: string, options: Watch) {
  const commit = await snapshotWorkingTree(repo, head);
  const trials: Diagnosis[] = [];
  for (const [name, check] of Object.entries(config.checks)) {
    options.onProgress?.(`Running ${name}: ${check.run}`);
    const run = await runCheck(repo, config, { name, check, commit, signal: options.signal });
    options.signal?.throwIfAborted();
    if (run.ended === 'setup_failed') {
      const detail = withOutput(`\`${config.setup}\` fails in a clean checkout.`, run);
      return [...trials, { name: 'setup', ok: false, detail, next_step: 'Correct `setup` in surety.yaml.' }];
    }
    trials.push({ name: `check ${name}`, ...judge(check, run) });
  }
  return trials;
}

const withOutput = (sentence: string, { output }: CheckRun) =>
  [sentence, ...output.trimEnd().split('\n').slice(-OUTPUT_LINES)].join('\n').trimEnd();

function judge(check: Check, run: CheckRun): Omit<Diagnosis, 'name'> {
  const fault = (detail: string, next_step: string) => ({ ok: false, detail, next_step });
  const ran = run.report?.tests.filter(({ status }) => status !== 'skipped') ?? [];
  const failed = ran.filter(({ status }) => status === 'failed');
  const problem = run.report?.problem;
  if (run.ended === 'before_failed') {
    return fault(withOutput(`\`${check.before}\` fails.`, run), "Correct the check's `before` in surety.yaml.");
  }
  if (run.ended === 'timed_out') {
    return fault(withOutput('It timed out.', run), "Turn off any watch mode, or raise the check's `timeout`.");
  }
  if (failed.length > 0) {
    const names = listSome(failed.map(({ name }) => name));
    const causes = unique(failed.map(summaryOf)).filter(Boolean).slice(0, MOST_CAUSES);
    return fault(
      [`${failed.length} of ${count(ran.length, 'test')} failed in a clean checkout: ${names}.`, ...causes].join('\n'),
      'Fix them. If they pass for you, name the ignored files that they need under `copy`, and secrets under `env`.',
    );
  }
  if (run.exitCode !== 0) {
    const hint = run.sandboxed ? ' It may write only in its checkout and temp folder, unless `sandbox` is off.' : '';
    return fault(
      withOutput(`\`${check.run}\` exits with ${run.exitCode ?? 'a signal'} in a clean checkout.`, run),
      `Correct \`run\`, \`setup\` or \`copy\` in surety.yaml.${hint}`,
    );
  }
  if (problem?.kind === 'empty')
    return { ok: true, detail: problem.cause, next_step: 'Add a test, if there are none.' };
  if (problem) return fault(problem.cause, 'Make `report` name the JUnit XML that `run` writes.');
  const outcome = run.report ? `${count(ran.length, 'test')} passed` : 'It passed';
  return { ok: true, detail: `${outcome} in ${(run.durationMs / 1000).toFixed(1)} s.`, next_step: null };
}
