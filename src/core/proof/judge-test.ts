import type { BlindSpot } from './blind-spots.ts';
import type { FunctionNames } from './function-names.ts';
import type { Test } from './locate.ts';
import type { Sighting } from './sighting.ts';
import { comparesValues, expectsNoCall, expectsNoError } from './sources/assertions.ts';
import { assertsNothing } from './sources/declared-tests.ts';
import { languageOf } from './sources/language.ts';
import { checksOnlyKeys, onlyRulesOut } from './sources/loose-checks.ts';
import { identifiersIn, shapeOf } from './sources/names.ts';
import { withPlainNames } from './sources/plain-names.ts';
import { checksOnlyPresence, checksOnlyTypes } from './sources/weak-checks.ts';

export type ProofRun = 'without' | 'hollow' | 'twist';

export type Sightings = Partial<Record<ProofRun, Sighting>>;

/** What kind of change the tests are judged against. */
export interface ChangeShape {
  changesProduct: boolean;
  onlyValues: boolean;
  canHollow: boolean;
  canTwist: boolean;
  /** A changed file in a language with no adapter. */
  opaqueFile: string | null;
  /** The test lives in a file of product code, and so cannot be run apart from it. */
  isInline(test: Test): boolean;
  /** An error with this message is one that the old code raised on purpose. */
  isOldRefusal(message: string): boolean;
  blindSpot: BlindSpot;
  functions: FunctionNames;
}

export type Judgement = { proof: 'proven' } | { proof: 'unaffected' | 'depends'; cause: string; nextStep: string };

const ASSERT_RESULT = 'Call the new code, and assert the exact result that the requirement asks for.';
const SHOW_BOTH_SIDES =
  'Also assert a case in which the call is made. If the requirement only forbids something, give it the kind `preserve`.';
const WORK_IT_OUT = 'Work the answer out from the arguments, and test a case that has another answer.';
const PROGRAM_FAILED = /^(Error: )?Command failed|CalledProcessError/;
const READ_IT = 'Check by reading that the test asserts what the requirement asks for.';

const unaffected = (cause: string, nextStep = ASSERT_RESULT): Judgement => ({ proof: 'unaffected', cause, nextStep });
const depends = (cause: string, nextStep = READ_IT): Judgement => ({ proof: 'depends', cause, nextStep });

/** A twist that is made from the real result leaves an empty one empty. One that is made from a type shows nothing of it. */
function reachesAssertion({ file }: Test, twist: Sighting | undefined): boolean {
  const isMadeFromType = ['go', 'java'].includes(languageOf(file ?? '') ?? '');
  return twist !== undefined && twist.outcome !== 'passed' && !(isMadeFromType && twist.guarded);
}

/** What the proof runs show of one test that passes at head. The causes follow the test's name. */
export function judgeTest(test: Test, { without, hollow, twist }: Sightings, shape: ChangeShape): Judgement {
  if (!shape.changesProduct)
    return unaffected('passes, but the change has no code or data for it to depend on.', 'Build it.');
  if (shape.isInline(test)) {
    const cause = `passes, but it lives in ${test.file} with the code, so it cannot be run without the change.`;
    return depends(cause, 'Check it by reading, or move it to a test file of its own.');
  }
  if (without?.outcome === 'passed') {
    const isEmpty = test.declaration && assertsNothing(test.declaration);
    return unaffected(
      isEmpty ? 'asserts nothing, and passes without the change.' : 'passes without the change.',
      'Assert something that only the new code does. If the behaviour is meant to stay as it was, give it the kind `preserve`.',
    );
  }

  const { functions } = shape;
  const code = shapeOf(test.file ?? '', test.declaration?.body ?? '');
  const used = identifiersIn(code);
  const named = (kind: keyof FunctionNames) => used.find((name) => functions[kind].has(name));
  const isChanged = (name: string) => functions.added.has(name) || functions.restored.has(name);
  const checks = test.declaration && withPlainNames(test.declaration, isChanged);
  const objectedWithout = without?.outcome === 'objected';
  if (hollow?.outcome === 'passed' && (twist?.outcome === 'passed' || !shape.canTwist)) {
    const blind = shape.blindSpot(test, objectedWithout);
    if (blind) return depends(`needs the change, but ${blind}.`);
    const stub = named('stubs');
    if (stub) return unaffected(`passes though ${stub} is only a stub.`, `Build ${stub}, and assert what it does.`);
    if (test.declaration && expectsNoCall(test.declaration))
      return unaffected('passes when the new code does nothing.', SHOW_BOTH_SIDES);
    if (test.declaration && expectsNoError(test.declaration))
      return depends('shows only that the new code returns no error.', ASSERT_RESULT);
    return unaffected('passes whatever the new code does.');
  }
  const isEmpty = shape.canHollow && test.declaration !== null && assertsNothing(test.declaration);
  // A stand-in may be of the wrong type, or make a program fail. Such an objection is to the stand-in alone.
  if (shape.canTwist && !objectedWithout && checks) {
    if (checksOnlyTypes(checks, 'built_in')) {
      // The type of an old function's result may be what the change mends.
      const mended = hollow?.outcome === 'objected' && !named('added') && named('restored');
      if (mended) return depends(`checks only the type of what ${mended} returns.`);
      return unaffected('checks only the type of what the new code returns.');
    }
    // Which class it is may be just what is asked for, as of a factory.
    if (checksOnlyTypes(checks, 'any')) return depends('checks only the class of what the new code returns.');
  }
  if (isEmpty && PROGRAM_FAILED.test(hollow?.message ?? ''))
    return unaffected('runs the new program and asserts nothing about it.');
  if (hollow?.guarded && shape.canTwist && !reachesAssertion(test, twist))
    return depends(
      'asserts inside a loop or condition that the real result may never enter.',
      'Assert the result itself, or how many items it has, before the loop or condition.',
    );
  const objected =
    [hollow, twist].some((seen) => seen?.outcome === 'objected') || (shape.onlyValues && objectedWithout);
  // Old code is put back as it was. Where it threw, a test of the repair never gets as far as its assertion.
  const metRefusal = hollow?.outcome === 'crashed' && shape.isOldRefusal(hollow.message);
  const metOldFault = metRefusal || (hollow?.outcome === 'crashed' && hollow.message === without?.message);
  // Nor does a test get as far as its comparison when the file, field or event that it compares never comes.
  const wasForestalled =
    [hollow, twist].some((seen) => seen?.crash === 'absent_result') || (hollow?.crash === 'error' && metOldFault);
  const wouldObject =
    (metRefusal && !isEmpty) || (wasForestalled && test.declaration && comparesValues(test.declaration));
  if (without && !without.broken && (objected || wouldObject)) {
    // A test may object, and still be content with wrong code.
    const canned = used.find((name) => functions.canned.has(name) && code.includes(`${name}(`));
    if (canned) return depends(`passes though the answer of ${canned} is written in.`, WORK_IT_OUT);
    if (checks && onlyRulesOut(checks))
      return depends('rules out some answers, and accepts other wrong ones.', ASSERT_RESULT);
    const missesValues = named('fixedKeys') && !objectedWithout && twist?.outcome !== 'objected';
    if (missesValues && checks && checksOnlyKeys(checks))
      return depends('checks only which keys the result has.', ASSERT_RESULT);
    return { proof: 'proven' };
  }
  if (isEmpty && hollow && !hollow.broken && !metOldFault)
    return unaffected('calls the new code and asserts nothing about it.');
  const metOnlyStandIn = hollow?.outcome === 'crashed' && !hollow.broken && !metOldFault && twist?.outcome === 'passed';
  if (metOnlyStandIn && checks && checksOnlyPresence(checks))
    return unaffected('checks only that there is a result, and passes when that result is wrong.');

  const broken = [without, hollow, twist].find((seen) => seen?.broken);
  if (broken)
    return depends(
      `passes, but could not be tried against the change: ${broken.message}`,
      'See the logs of the proof runs.',
    );
  if (!shape.canHollow && shape.opaqueFile)
    return depends(`needs the change, but ${shape.opaqueFile} is in a language that Surety cannot hollow.`);
  const last = [hollow, twist, without].find((seen) => seen && seen.outcome !== 'passed');
  return depends(
    `needs the change, but no assertion of its own was seen to fail${last?.message ? `: ${last.message}` : '.'}`,
  );
}
