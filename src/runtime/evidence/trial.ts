import { groupBy, unique } from '../../core/collections.ts';
import { folderOf } from '../../core/file-names.ts';
import { failedTests, faultOf, type RunResult } from '../../core/proof/check-outcome.ts';
import { failureKindOf } from '../../core/proof/failure.ts';
import { locateTests, type Test } from '../../core/proof/locate.ts';
import { type Declaration, silence } from '../../core/proof/sources/declaration.ts';
import type { TestTree } from '../../core/proof/sources/find-declaration.ts';
import { languageOf } from '../../core/proof/sources/language.ts';
import type { TestResult } from '../../core/proof/test-result.ts';
import type { Overlay } from '../../core/proof/trees.ts';
import type { HeadRun } from './head.ts';
import type { Job, Runner } from './runner.ts';

/** A run of one check on a tree other than head's. */
export interface TrialPlan {
  run: Exclude<Job['run'], 'head'>;
  overlay?: Overlay;
  tree: TestTree;
  /** The test files that matter; null for all. */
  files: string[] | null;
  /** Tests to run again by themselves when another keeps them from running. */
  sought: Declaration[];
  /** A second try, which is not listed as a run of its own. */
  again?: boolean;
}

export interface Trial {
  tests: Test[];
  result: RunResult;
}

/** A command line has a limit. */
const MOST_FILES = 500;
const MOST_RERUNS = 8;
const MOST_TIMEOUTS = 4;
/** Hollowed code can loop for ever. A run may take this many times as long as head's did, plus the allowance. */
const PATIENCE = 3;
const ALLOWANCE_MS = 8000;

export async function runTrial(runner: Runner, head: HeadRun, plan: TrialPlan): Promise<Trial> {
  const { name, check } = head;
  const coversMore = head.focus && !(check.focus && plan.files);
  const timeoutMs = coversMore
    ? check.timeout
    : Math.min(check.timeout, PATIENCE * head.result.durationMs + ALLOWANCE_MS);

  async function attempt(files: string[] | null, silenced: Declaration[]): Promise<Trial> {
    const distinct = unique(files ?? []).sort();
    const focus = check.focus && distinct.length > 0 && distinct.length <= MOST_FILES ? distinct : undefined;
    const overlay: Overlay = new Map(plan.overlay);
    for (const [file, tests] of groupBy(silenced, (test) => test.file))
      overlay.set(file, silence(plan.tree.texts.get(file) ?? '', tests));
    const job: Job = {
      name,
      check,
      argv: head.argv,
      run: plan.run,
      overlay,
      focus,
      timeoutMs,
      again: plan.again || silenced.length > 0,
    };
    let result = runner.recall(job);
    if (!result) {
      result = await runner.run(job);
      if (isRepeatable(result)) runner.remember(job, result);
    }
    return { result, tests: withoutBystanders(locateTests(name, testsThatRan(result), plan.tree, focus)) };
  }

  const first = await attempt(plan.files, []);
  const tests = [...first.tests];
  const unseen = (sought: Declaration[]) => {
    const seen = new Set(tests.map(({ declaration }) => declaration));
    return sought.filter((declaration) => !seen.has(declaration));
  };
  // A hang, a panic or fail-fast takes other tests with it. A file that does not load would only fail again.
  const wasCutShort = (trial: Trial) =>
    trial.result.ended === 'timed_out' || failedTests(trial.tests).some(({ standsForFile }) => !standsForFile);
  const unloaded = new Set(failedTests(tests).flatMap((test) => (test.standsForFile ? test.file : [])));
  const queue = wasCutShort(first) ? [unseen(plan.sought).filter(({ file }) => !unloaded.has(file))] : [];
  let timeouts = first.result.ended === 'timed_out' ? 1 : 0;

  for (let reruns = 0; reruns < MOST_RERUNS && timeouts < MOST_TIMEOUTS; ) {
    const group = queue.shift();
    if (!group) break;
    if (group.length === 0) continue;
    const kept = new Set(group);
    // A test that hangs is not in the report, and may be in any file beside these.
    const folders = new Set(timeouts > 0 ? group.map(({ file }) => folderOf(file)) : []);
    const beside = [...plan.tree.texts.keys()].filter(
      (path) => folders.has(folderOf(path)) && !plan.overlay?.has(path) && (!check.focus || path.endsWith('.go')),
    );
    const nearby = unique([...[...plan.sought, ...failedTests(tests)].flatMap(({ file }) => file ?? []), ...beside]);
    const silenced = nearby.flatMap(plan.tree.declaredIn).filter((test) => !kept.has(test) && !encloses(test, group));
    const again =
      silenced.length > 0
        ? await attempt(
            group.map(({ file }) => file),
            silenced,
          )
        : null;
    if (again) reruns++;
    if (again?.result.ended === 'timed_out') timeouts++;
    tests.push(...(again?.tests.filter(({ declaration }) => declaration && kept.has(declaration)) ?? []));

    const rest = unseen(group);
    const half = Math.ceil(rest.length / 2);
    if (again && !wasCutShort(again)) continue;
    if (rest.length < group.length) queue.push(rest);
    else if (rest.length > 1) queue.push(rest.slice(0, half), rest.slice(half));
  }
  return { tests, result: first.result };
}

const encloses = (outer: Declaration, tests: Declaration[]) =>
  tests.some(({ file, suites }) => file === outer.file && suites.includes(outer.name));

/** A run that wrote no report, or met a service that was down, may go differently next time. */
function isRepeatable(result: RunResult): boolean {
  const tests = result.report?.tests ?? [];
  const metFault = tests.some(
    ({ failure }) => failure && ['environment', 'timeout', 'hook'].includes(failureKindOf(failure, () => false)),
  );
  return result.ended === 'exited' && !faultOf(result) && result.report?.problem === null && !metFault;
}

/** When a test waits for what never comes, node:test cancels it and every later test of its file, which never began. */
function withoutBystanders(tests: Test[]): Test[] {
  const cancelled = tests.filter(({ failure, declaration }) => declaration && failure?.type === 'cancelledByParent');
  const bystanders = new Set([...groupBy(cancelled, ({ file }) => file).values()].flatMap((each) => each.slice(1)));
  return tests.filter((test) => !bystanders.has(test));
}

/** After bailing out, Vitest reports the tests that it never reached as passes that took no time. */
function testsThatRan({ report }: RunResult): TestResult[] {
  const tests = report?.tests ?? [];
  const isUnreached = ({ status, seconds, className }: TestResult) =>
    status === 'passed' && seconds === 0 && languageOf(className) === 'script';
  return failedTests(tests).length > 0 ? tests.filter((test) => !isUnreached(test)) : tests;
}
