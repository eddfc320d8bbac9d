import { citationOf } from '../spec/citation.ts';
import { abridge } from '../words.ts';
import type { Account } from './citations/ledger.ts';
import type { ObligationProof, TestEvidence } from './evidence.ts';
import { summaryOf } from './failure.ts';
import type { Judgement } from './judge-test.ts';
import type { Test } from './locate.ts';
import { assertsNothing } from './sources/declared-tests.ts';
import { fullNameOf } from './test-result.ts';

export const quoted = (name: string): string => `"${abridge(name, 100)}"`;

export const passingTests = ({ tests }: Account): Test[] =>
  [...tests.keys()].filter(({ status }) => status === 'passed');

/** It was delivered earlier, and its tests have not since been emptied. */
function isHeld(account: Account): boolean {
  const hasSubstance = ({ declaration }: Pick<Test, 'declaration'>) => !declaration || !assertsNothing(declaration);
  return (
    account.delivered.length > 0 && (passingTests(account).some(hasSubstance) || !account.delivered.some(hasSubstance))
  );
}

/** Whether the proof runs have anything to decide about it. */
export function awaitsProof(account: Account): boolean {
  const { subject, tests } = account;
  const fails = [...tests.keys()].some(({ status }) => status === 'failed');
  return subject.wanted && subject.kind === 'change' && !fails && passingTests(account).length > 0 && !isHeld(account);
}

export interface Court {
  featureId: string;
  /** Null when no proof run was asked for. */
  judge: ((test: Test) => Judgement) | null;
  evidenceOf(test: Test): TestEvidence;
  /** Why tests may be missing from the reports. */
  missingReport: string | null;
  /** A test file or package that the change keeps from loading, so that its tests are in no report. */
  unloaded: string | null;
}

/** The verdict table: the first row that fits wins. */
export function verdictOn(account: Account, court: Court): ObligationProof {
  const tests = [...account.tests.keys()];
  const passing = passingTests(account);
  const failing = tests.find(({ status }) => status === 'failed');
  const verdict = (proof: ObligationProof['proof'], cause: string | null = null, nextStep: string | null = null) => ({
    proof,
    tests: tests.map(court.evidenceOf),
    cause,
    next_step: nextStep,
    uncited_scenarios: uncitedScenarios(account),
    delivered: account.delivered.length > 0,
  });

  if (failing)
    return verdict('failing', `${quoted(fullNameOf(failing))} fails: ${summaryOf(failing)}`, 'Make the test pass.');
  if (passing.length === 0) return verdict('untested', ...whyUntested(account, court));
  if (isHeld(account)) return verdict('held');
  const { judge } = court;
  if (!judge || !awaitsProof(account)) return verdict('passed');

  const judged = passing.map((test) => ({ test, ...judge(test) }));
  if (judged.some(({ proof }) => proof === 'proven')) return verdict('proven');
  const best = judged.find(({ proof }) => proof === 'depends') ?? judged[0];
  if (!best || best.proof === 'proven') return verdict('passed');
  return verdict(best.proof, `${quoted(fullNameOf(best.test))} ${best.cause}`, best.nextStep);
}

const REFUSALS: Record<string, string> = {
  foreign: "means another feature's requirement",
  unclear: "could mean another feature's requirement",
  elsewhere: 'is in a file that neither the change, the plan nor a link names',
};

function whyUntested({ subject, tests, refused, delivered }: Account, court: Court): [string, string] {
  const citation = citationOf(court.featureId, subject.obligation);
  const [[skipped], [lost], [stray]] = [[...tests.keys()], delivered, refused];
  if (skipped)
    return [`${quoted(fullNameOf(skipped))} is skipped, or expected to fail.`, 'Make the test run and pass.'];
  if (court.missingReport)
    return [
      `No test that cites it was seen to run. ${court.missingReport}`,
      'Make the check run its tests and write its report.',
    ];
  if (court.unloaded)
    return [
      `No test that cites it was seen to run, and the tests of ${court.unloaded} could not start.`,
      'Fix what the check reports first.',
    ];
  if (lost)
    return [
      `It was delivered with the test ${quoted(lost.name)}, which no longer runs.`,
      `Restore the test${lost.file ? ` in ${lost.file}` : ''}.`,
    ];
  if (stray) {
    const why = stray.test.file === null ? 'its file could not be found' : REFUSALS[stray.standing];
    return [`${quoted(fullNameOf(stray.test))} has its id, but ${why}.`, `Put "${citation}" in the name of its test.`];
  }
  if (subject.links.length > 0)
    return [`No test that ran matches its link ${quoted(subject.links[0] ?? '')}.`, 'Correct the link.'];
  return ['No test that ran cites it.', `Write a test with "${citation}" in its name.`];
}

function uncitedScenarios({ subject, tests }: Account): string[] {
  const ran = [...tests].filter(([test]) => test.status !== 'skipped');
  const cited = new Set(ran.flatMap(([, attributions]) => attributions.map(({ scenario }) => scenario)));
  return (subject.obligation.scenarios ?? []).filter((_, index) => !cited.has(index)).map(({ title }) => title);
}
