import type { Finding } from '../../core/finding.ts';
import { failedTests, faultOf } from '../../core/proof/check-outcome.ts';
import { namedOf } from '../../core/proof/citations/ledger.ts';
import type { Test } from '../../core/proof/locate.ts';
import { brokenOldTests, oldTestFindings } from '../../core/proof/old-tests.ts';
import { fileNameOf, folderOf, languageOf } from '../../core/proof/sources/language.ts';
import { productFiles } from '../../core/proof/sources/roles.ts';
import { oldTestsPlan } from '../../core/proof/trees.ts';
import { baseTree, type Context, type LocatedRun } from './context.ts';
import { failingOnBase } from './inherited.ts';
import { runTrial } from './trial.ts';

export interface OldTests {
  tests: Test[];
  /** For checks whose old tests could not be run. */
  findings: Finding[];
}

/** Runs the base's tests on the change's code, when the change altered them or their runner. */
export async function runOldTests({ request, runner, sources, heads }: Context): Promise<OldTests> {
  const plan = oldTestsPlan([...sources.changed.values()], request.base);
  const old: OldTests = { tests: [], findings: [] };
  const suites = heads.filter(({ result }) => result.report && !faultOf(result) && result.ended === 'exited');
  const tree = plan && baseTree(sources);
  if (!plan || !tree || ![...tree.texts.keys()].some((path) => tree.declaredIn(path).length > 0 || plan.files))
    return old;

  for (const head of suites) {
    const own = plan.files?.filter((file) => checksOf(file, suites).includes(head));
    if (own?.length === 0) continue;
    const sought = (own ?? [...sources.changed.keys()]).flatMap(tree.declaredIn).filter(({ skipped }) => !skipped);
    const { tests, result } = await runTrial(runner, head, {
      run: 'old_tests',
      overlay: plan.tree,
      tree,
      files: own ?? null,
      sought,
    });
    old.tests.push(...tests);
    const why =
      faultOf(result) ??
      (result.ended === 'timed_out'
        ? 'They hung.'
        : result.report?.problem && failedTests(tests).length === 0 && 'They do not compile or load.');
    if (!why) continue;
    old.findings.push({
      code: 'OLD_TEST_OUTDATED',
      severity: 'reservation',
      message: `The base's tests of the check ${head.name} could not be run on the new code. ${why}`,
      subject: head.name,
      next_step: 'Check that what they tested is still tested, or is meant to go.',
    });
  }
  return old;
}

/** The checks that would run a test file, going by the files that they ran at head. */
function checksOf(file: string, suites: LocatedRun[]): LocatedRun[] {
  const likenesses = [
    (path: string) => path,
    folderOf,
    (path: string) => `${path.split('/')[0]} ${languageOf(path)}`,
    languageOf,
  ];
  for (const likeness of suites.length > 1 ? likenesses : []) {
    const alike = suites.filter(({ tests }) =>
      tests.some((test) => test.file && likeness(test.file) === likeness(file)),
    );
    if (alike.length > 0) return alike;
  }
  return suites;
}

export async function judgeOldTests(context: Context, old: OldTests, proving: Test[]): Promise<Finding[]> {
  const { request, sources, heads, attribute } = context;
  const removals = request.subjects.filter(({ kind }) => kind === 'remove');
  const removalIds = new Set(removals.map(({ obligation }) => obligation.obligation_id));
  const removalTexts = removals
    .map(({ obligation, plannedTestPaths }) => [obligation.title, obligation.notes, ...plannedTestPaths].join('\n'))
    .join('\n');
  const mayGo = (test: Test) =>
    removals.length > 0 &&
    ((test.file !== null && removalTexts.includes(fileNameOf(test.file))) ||
      (test.standsForFile && test.file
        ? sources.declaredOnBase(test.file).flatMap((each) => attribute(each, each))
        : attribute(namedOf(test), test.declaration)
      ).some(({ obligationId, standing }) => removalIds.has(obligationId) && standing !== 'foreign'));

  const head = heads.flatMap(({ tests }) => tests);
  const broken = brokenOldTests({
    old: old.tests,
    head,
    sources,
    isProductFile: productFiles(sources.changed),
    proving,
    mayGo,
  });
  // The new code did not break a test that was already failing.
  const alreadyFailing = await failingOnBase(
    context,
    broken.filter(({ excuse }) => !excuse).map(({ test }) => test),
  );
  return [...old.findings, ...oldTestFindings(broken.filter(({ test }) => !alreadyFailing.has(test)))];
}
