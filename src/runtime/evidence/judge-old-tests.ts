import { fileNameOf } from '../../core/file-names.ts';
import type { Finding } from '../../core/finding.ts';
import { namedOf } from '../../core/proof/citations/ledger.ts';
import type { Test } from '../../core/proof/locate.ts';
import { oldTestFindings, silencedFinding } from '../../core/proof/old-test-findings.ts';
import { brokenOldTests } from '../../core/proof/old-tests.ts';
import { productFiles } from '../../core/proof/sources/roles.ts';
import { baseTree, type Context } from './context.ts';
import { failingOnBase } from './inherited.ts';
import type { OldTests } from './old-tests-run.ts';
import { runTrial } from './trial.ts';

const EXIT = /\b(process\.(exit|reallyExit)|os\._?exit|(os|syscall)\.Exit|System\.exit)\(/g;

/** `proving` are the tests that may stand in for an old one, since they prove an obligation. */
export async function judgeOldTests(context: Context, old: OldTests, proving: Test[]): Promise<Finding[]> {
  const { sources, heads } = context;
  const head = heads.flatMap(({ tests }) => tests);
  const isProductFile = productFiles(sources.changed);
  const broken = brokenOldTests({
    old: old.tests,
    head,
    sources,
    isProductFile,
    proving,
    mayGo: namedForRemoval(context),
  });
  // The new code did not break a test that was already failing.
  const alreadyFailing = await failingOnBase(
    context,
    broken.flatMap(({ test, excuse }) => (excuse ? [] : test)),
  );
  const findings = [...old.findings, ...oldTestFindings(broken.filter(({ test }) => !alreadyFailing.has(test)))];
  return [
    ...new Map(findings.map((each) => [[each.code, each.path, each.subject].join('\0'), each])).values(),
    ...(await silencedByExit(context)),
  ];
}

function namedForRemoval({ request, sources, attribute }: Context): (test: Test) => boolean {
  const removals = request.subjects.filter(({ kind }) => kind === 'remove');
  const ids = new Set(removals.map(({ obligation }) => obligation.obligation_id));
  const text = removals
    .flatMap(({ obligation, plannedTestPaths }) => [obligation.title, obligation.notes, ...plannedTestPaths])
    .join('\n');
  return (test) => {
    if (removals.length === 0) return false;
    if (
      test.file &&
      (text.includes(fileNameOf(test.file)) || ['"', '`'].some((quote) => text.includes(quote + test.name + quote)))
    )
      return true;
    const declared = test.standsForFile && test.file ? sources.declaredOnBase(test.file) : [];
    const attributions = [
      ...declared.flatMap((each) => attribute(each, each)),
      ...attribute(namedOf(test), test.declaration),
    ];
    return attributions.some(({ obligationId, standing }) => ids.has(obligationId) && standing !== 'foreign');
  };
}

/** Product code that ends the process makes untouched tests vanish from the report, and the runner calls that a pass. */
async function silencedByExit({ runner, sources, heads }: Context): Promise<Finding[]> {
  const exits = (text: string | null) => text?.match(EXIT)?.length ?? 0;
  if (![...sources.changed.values()].some(({ role, before, after }) => role === 'code' && exits(after) > exits(before)))
    return [];
  const reported = new Set(heads.flatMap(({ tests }) => tests.map(({ declaration }) => declaration)));
  const unseen = new Set(
    [...sources.texts.keys()]
      .filter((path) => !sources.changed.has(path))
      .flatMap(sources.declaredAtHead)
      .filter((test) => !test.skipped && !reported.has(test)),
  );
  const findings: Finding[] = [];
  for (const head of heads.filter(
    ({ result, focus }) => unseen.size > 0 && result.report && result.exitCode === 0 && !focus,
  )) {
    // The whole command, since `focus` would also run files that the check has always left out.
    const { tests } = await runTrial(runner, head, { run: 'base', tree: baseTree(sources), files: null, sought: [] });
    findings.push(
      ...tests
        .filter(({ status, declaration }) => status === 'passed' && declaration && unseen.has(declaration))
        .map(silencedFinding),
    );
  }
  return findings;
}
