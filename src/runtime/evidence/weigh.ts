import { failedTests, faultOf } from '../../core/proof/check-outcome.ts';
import { type Account, openAccounts } from '../../core/proof/citations/ledger.ts';
import type { Evidence, TestEvidence } from '../../core/proof/evidence.ts';
import { outcomeOf } from '../../core/proof/failure.ts';
import type { Test } from '../../core/proof/locate.ts';
import { flakyFindings, inlineTestFindings, reusedIdFindings } from '../../core/proof/reservations.ts';
import { productFiles } from '../../core/proof/sources/roles.ts';
import { fullNameOf } from '../../core/proof/test-result.ts';
import { awaitsProof, type Court, passingTests, verdictOn } from '../../core/proof/verdict.ts';
import type { Context } from './context.ts';
import { failingOnBase } from './inherited.ts';
import { judgeChecks } from './judge-checks.ts';
import { judgeOldTests } from './judge-old-tests.ts';
import { runOldTests } from './old-tests-run.ts';
import { makeProofRuns, type ProofRuns } from './proof-runs.ts';

const passes = ({ status }: Test) => status === 'passed';
const isOwed = ({ subject }: Account) => subject.wanted && subject.kind === 'change';
const testsOf = (accounts: Account[]) => new Set(accounts.flatMap(({ tests }) => [...tests.keys()]));

/** From the runs at head to the evidence, making whatever other runs can still change a verdict. */
export async function weigh(context: Context): Promise<Evidence> {
  const { request, runner, sources, heads, attribute } = context;
  const [comparesWithBase, wantsProof] = [request.level !== 'paths', request.level === 'proof'];
  const head = heads.flatMap(({ tests }) => tests);
  const old = comparesWithBase ? await runOldTests(context) : { tests: [], findings: [] };
  const accounts = openAccounts(request.subjects, { head, old: old.tests }, attribute, sources);

  const ran = head.filter(({ standsForFile, status }) => !standsForFile && status !== 'skipped');
  const inChangedFiles = ran.filter(({ file }) => sources.changed.get(file ?? '')?.touched);
  const citing = testsOf(accounts);
  const uncited = inChangedFiles.filter((test) => !citing.has(test));
  // Knowing which of them need the change helps a person to link them.
  const lacksLinks = accounts.some((account) => isOwed(account) && account.tests.size === 0);
  const explored = new Set(wantsProof && lacksLinks ? uncited.filter(passes) : []);
  const reproducing = request.reproduction ? (inChangedFiles.length > 0 ? inChangedFiles : ran).filter(passes) : [];
  const claims = accounts.filter(awaitsProof).map(passingTests);
  const questions = wantsProof ? [...claims, ...[...explored].map((test) => [test])] : [];
  const proofRuns = await makeProofRuns(context, questions, reproducing);
  const needsChange = (test: Test) => proofRuns.judge(test).proof !== 'unaffected';

  // A failing test of work that is still owed is the change's to fix, however old it is.
  const owed = testsOf(accounts.filter(isOwed));
  const failed = comparesWithBase ? failedTests(head).filter((test) => !owed.has(test)) : [];
  const inherited = await failingOnBase(context, failed);
  const { checks, findings } = await judgeChecks(context, inherited);
  findings.push(...flakyFindings(head), ...reusedIdFindings(accounts, sources));
  if (comparesWithBase) {
    const proving = claims.flatMap((tests) => (wantsProof ? bearersAmong(tests, proofRuns) : tests));
    findings.push(...(await judgeOldTests(context, old, proving)), ...inlineTestFindings(sources));
  }

  const unloaded = failed.find((test) => test.standsForFile && !inherited.has(test));
  const court: Court = {
    featureId: request.featureId,
    judge: wantsProof ? proofRuns.judge : null,
    evidenceOf: evidenceReader(context, proofRuns, old.tests),
    missingReport: heads.map(({ result }) => faultOf(result) ?? result.report?.problem?.cause).find(Boolean) ?? null,
    unloaded: unloaded ? (unloaded.file ?? (unloaded.className || unloaded.name)) : null,
  };
  return {
    checks,
    proofs: new Map(accounts.map((account) => [account.subject.obligation.obligation_id, verdictOn(account, court)])),
    findings,
    uncitedTests: uncited.map((test) => ({
      name: fullNameOf(test),
      file: test.file,
      needs_change: explored.has(test) ? needsChange(test) : null,
    })),
    runs: runner.records,
    reproduces: request.reproduction ? reproducing.some((test) => failsWithout(test, proofRuns)) : null,
  };
}

/** The tests of one obligation on which its proof rests. */
function bearersAmong(tests: Test[], { judge, sightings }: ProofRuns): Test[] {
  const isProven = tests.some((test) => judge(test).proof === 'proven');
  // Once another has proven the obligation no more runs are made, so one that passed the hollow run is left undecided.
  const isIdle = (test: Test) =>
    isProven && judge(test).proof === 'depends' && sightings.get(test)?.hollow?.outcome === 'passed';
  return tests.filter((test) => judge(test).proof !== 'unaffected' && !isIdle(test));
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
