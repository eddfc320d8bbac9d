import { unique } from '../../core/collections.ts';
import { folderOf } from '../../core/file-names.ts';
import type { Finding } from '../../core/finding.ts';
import { faultOf } from '../../core/proof/check-outcome.ts';
import type { Test } from '../../core/proof/locate.ts';
import { outdatedFinding } from '../../core/proof/old-test-findings.ts';
import { withRenames } from '../../core/proof/renames.ts';
import type { TestTree } from '../../core/proof/sources/find-declaration.ts';
import { languageOf, stemOf } from '../../core/proof/sources/language.ts';
import { identifiersIn, namesChangedBy, shapeOf } from '../../core/proof/sources/names.ts';
import { declarationsIn } from '../../core/proof/sources/sources.ts';
import { oldTestsPlan } from '../../core/proof/trees.ts';
import { baseTree, type Context, type LocatedRun } from './context.ts';
import { runTrial, type Trial, type TrialPlan } from './trial.ts';

export interface OldTests {
  tests: Test[];
  /** About old tests that could not be run as they were. */
  findings: Finding[];
}

/** Runs the base's tests on the change's code, when the change altered them or their runner. */
export async function runOldTests({ request, runner, sources, heads }: Context): Promise<OldTests> {
  const files = [...sources.changed.values()];
  const plan = oldTestsPlan(files, request.base);
  if (!plan) return { tests: [], findings: [] };
  const renamed = withRenames(files);
  const tree = withTexts(baseTree(sources), renamed);
  const hadTests = plan.files !== null || [...tree.texts.keys()].some((path) => tree.declaredIn(path).length > 0);
  const suites = heads.filter(
    ({ result }) => hadTests && result.report && !faultOf(result) && result.ended === 'exited',
  );
  const old: OldTests = {
    tests: [],
    findings: [...renamed.keys()].map((path) =>
      outdatedFinding(`The old tests of ${path} use names that the change renamed.`, path),
    ),
  };

  for (const head of suites) {
    const own = plan.files?.filter((file) => checksOf(file, suites).includes(head)) ?? null;
    if (own?.length === 0) continue;
    const sought = (own ?? [...sources.changed.keys()]).flatMap(tree.declaredIn).filter(({ skipped }) => !skipped);
    const trialPlan: TrialPlan = {
      run: 'old_tests',
      overlay: new Map([...plan.tree, ...renamed]),
      tree,
      files: own,
      sought,
    };
    const trial = await runTrial(runner, head, trialPlan);
    old.tests.push(...trial.tests);
    const fault = whyNotRun(trial);
    if (fault)
      old.findings.push({
        ...outdatedFinding(`The base's tests could not be run on the new code. ${fault}`),
        subject: head.name,
      });
    if (!fault && !trial.tests.some(({ standsForFile, file }) => standsForFile && file === null)) continue;

    // A compiler refuses all for the sake of one file, so the files that use what has gone are left as head has them.
    const { gone } = namesChangedBy(files);
    const modules = new Set(
      files.filter(({ role, status }) => role === 'code' && status === 'deleted').map(({ path }) => stemOf(path)),
    );
    const usesGone = (path: string) =>
      identifiersIn(shapeOf(path, tree.texts.get(path) ?? '')).some((name) => gone.has(name) || modules.has(name));
    const outdated = new Set([...plan.tree.keys()].filter(usesGone));
    const rest = sought.filter(({ file }) => !outdated.has(file));
    if (outdated.size === 0 || rest.length === 0) continue;
    const overlay = new Map([...(trialPlan.overlay ?? [])].filter(([path]) => !outdated.has(path)));
    const again = await runTrial(runner, head, {
      ...trialPlan,
      overlay,
      sought: rest,
      files: own && unique(rest.map(({ file }) => file)),
      again: true,
    });
    const seen = new Set(trial.tests.map(({ key }) => key));
    old.tests.push(...again.tests.filter(({ key, file }) => !seen.has(key) && !outdated.has(file ?? '')));
  }
  return old;
}

function withTexts(tree: TestTree, texts: Map<string, string>): TestTree {
  const declaredIn = declarationsIn(texts);
  return {
    texts: new Map([...tree.texts, ...texts]),
    declaredIn: (path) => (texts.has(path) ? declaredIn : tree.declaredIn)(path),
  };
}

function whyNotRun({ result, tests }: Trial): string | null {
  if (result.ended === 'timed_out') return 'They hung.';
  return faultOf(result) ?? (result.report?.problem && tests.length === 0 ? 'They do not compile or load.' : null);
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
