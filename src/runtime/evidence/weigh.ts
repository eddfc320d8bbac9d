import type { Finding } from '../../core/finding.ts';
import { failedTests, faultOf, outcomeOfCheck } from '../../core/proof/check-outcome.ts';
import { type Account, openAccounts } from '../../core/proof/citations/ledger.ts';
import type { CheckOutcome, Evidence, TestEvidence } from '../../core/proof/evidence.ts';
import { outcomeOf } from '../../core/proof/failure.ts';
import { fullNameOf, type Test } from '../../core/proof/locate.ts';
import { flakyFindings, inlineTestFindings, reusedIdFindings } from '../../core/proof/reservations.ts';
import { productFiles } from '../../core/proof/sources/roles.ts';
import { awaitsProof, type Court, passingTests, verdictOn } from '../../core/proof/verdict.ts';
import type { Context } from './context.ts';
import { failingOnBase, failsAlikeOnBase, inheritedCheckFinding, inheritedTestFinding } from './inherited.ts';
import { judgeOldTests } from './judge-old-tests.ts';
import { runOldTests } from './old-tests-run.ts';
import { makeProofRuns, type ProofRuns } from './proof-runs.ts';

/** From the runs at head to the evidence, making whatever other runs can still change a verdict. */
export async function weigh(context: Context): Promise<Evidence> {
  const { request, runner, sources, heads, attribute } = context;
  const { level, subjects } = request;
  const head = heads.flatMap(({ tests }) => tests);
  const old = level === 'paths' ? { tests: [], findings: [] } : await runOldTests(context);
  const accounts = openAccounts(subjects, { head, old: old.tests }, attribute, sources);

  const citing = new Set(accounts.flatMap(({ tests }) => [...tests.keys()]));
  const inChangedFiles = head.filter(
    ({ file, standsForFile }) => !standsForFile && sources.changed.get(file ?? '')?.touched,
  );
  const uncited = inChangedFiles.filter((test) => !citing.has(test) && test.status !== 'skipped');
  const needsLinks = accounts.some(
    ({ subject, tests }) => subject.wanted && subject.kind === 'change' && tests.size === 0,
  );
  const explored = new Set(level === 'proof' && needsLinks ? uncited.filter(({ status }) => status === 'passed') : []);
  const reproducing = request.reproduction ? inChangedFiles.filter(({ status }) => status === 'passed') : [];
  const questions = [
    ...(level === 'proof' ? accounts.filter(awaitsProof).map(passingTests) : []),
    ...[...explored].map((test) => [test]),
    reproducing,
  ];
  const proofRuns = await makeProofRuns(context, questions, level === 'proof' ? 'twist' : 'without');

  const { checks, findings } = await judgeChecks(context, accounts);
  const court: Court = {
    featureId: request.featureId,
    judge: level === 'proof' ? proofRuns.judge : null,
    evidenceOf: evidenceReader(context, proofRuns, old.tests),
    missingReport: heads.map(({ result }) => faultOf(result) ?? result.report?.problem?.cause).find(Boolean) ?? null,
  };
  // Where proof was not asked for or cannot be had, the best that there is must do.
  const proving = accounts
    .filter(awaitsProof)
    .flatMap(passingTests)
    .filter((test) => level !== 'proof' || proofRuns.judge(test).proof !== 'unaffected');

  return {
    checks,
    proofs: new Map(accounts.map((account) => [account.subject.obligation.obligation_id, verdictOn(account, court)])),
    findings: [
      ...findings,

      ...flakyFindings(head),
      ...reusedIdFindings(accounts, sources),
      ...(level === 'paths' ? [] : [...(await judgeOldTests(context, old, proving)), ...inlineTestFindings(sources)]),
    ],
    uncitedTests: uncited.map((test) => ({
      name: fullNameOf(test),
      file: test.file,
      needs_change: explored.has(test) ? proofRuns.judge(test).proof !== 'unaffected' : null,
    })),
    runs: runner.records,
    reproduces: request.reproduction ? reproducing.some((test) => failsWithout(test, proofRuns)) : null,
  };
}

function failsWithout(test: Test, { sightings }: ProofRuns): boolean {
  const seen = sightings.get(test)?.without;
  return seen !== undefined && !seen.broken && seen.outcome !== 'passed' && seen.outcome !== 'skipped';
}

function evidenceReader({ sources }: Context, { sightings }: ProofRuns, old: Test[]): (test: Test) => TestEvidence {
  const isProductFile = productFiles(sources.changed);
  const oldByKey = new Map(old.map((test) => [test.key, test]));
  return (test) => {
    const earlier = oldByKey.get(test.key);
    const runs = {
      head: outcomeOf(test, isProductFile),
      ...Object.fromEntries(Object.entries(sightings.get(test) ?? {}).map(([run, { outcome }]) => [run, outcome])),
      ...(earlier && { old_tests: outcomeOf(earlier, isProductFile) }),
    };
    return { name: fullNameOf(test), file: test.file, runs };
  };
}

async function judgeChecks(
  context: Context,
  accounts: Account[],
): Promise<{ checks: CheckOutcome[]; findings: Finding[] }> {
  const { request, runner, heads } = context;
  // A failing test of work that is still to be delivered is the change's to fix, however old it is.
  const owed = new Set(
    accounts
      .filter(({ subject }) => subject.wanted && subject.kind === 'change')
      .flatMap(({ tests }) => [...tests.keys()]),
  );
  const asksBase = request.level !== 'paths';
  const inherited = await failingOnBase(
    context,
    asksBase ? heads.flatMap(({ tests }) => failedTests(tests)).filter((test) => !owed.has(test)) : [],
  );
  const findings: Finding[] = [];
  const checks: CheckOutcome[] = [];
  for (const head of heads) {
    const { name, check, result, tests, focus } = head;
    const outcome = {
      name,
      required: check.required,
      focused: focus !== undefined,
      ...outcomeOfCheck(result, tests, inherited),
    };
    const failsAlike = asksBase && check.required && (await failsAlikeOnBase(runner, head));
    if (failsAlike) findings.push(inheritedCheckFinding(name));
    if (check.required) findings.push(...tests.filter((test) => inherited.has(test)).map(inheritedTestFinding));
    checks.push({ ...outcome, inherited: outcome.inherited || failsAlike });
  }
  return { checks, findings };
}
