import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson } from '../../src/core/execution/canonical-json.ts';
import { STAGE_IDS, stageEntry } from '../../src/core/execution/catalog.ts';
import { activeChecks } from '../../src/core/execution/checks.ts';
import { Objective, ProfileName, StagePolicy } from '../../src/core/execution/choices.ts';
import { Conclusion, lowerOf } from '../../src/core/execution/conclusion.ts';
import { ContractError } from '../../src/core/execution/contract-error.ts';
import { parseExecutionPlan } from '../../src/core/execution/parse.ts';
import { projectExecutionPlan } from '../../src/core/execution/projection.ts';
import { reconcileExecutionPlan } from '../../src/core/execution/reconcile.ts';
import { restoreExecutionPlan } from '../../src/core/execution/restore.ts';
import type { ExecutionPlan } from '../../src/core/execution/schema.ts';
import { serializeExecutionPlan } from '../../src/core/execution/serialize.ts';
import { StartStage } from '../../src/core/execution/settings.ts';
import { requireSecurity, settleRemaining } from '../../src/core/execution/signals.ts';
import { canSelect, completeStage, isDue, moveHead, selectStage } from '../../src/core/execution/stages.ts';
import { unmetRequirements } from '../../src/core/execution/unmet.ts';
import { capConclusion, extendVerification, proposeChecks } from '../../src/core/execution/verification.ts';
import { build, HEAD, NEXT_HEAD, record } from './support.ts';

type Step = (plan: ExecutionPlan) => ExecutionPlan;
const RUNS = { seed: 6, numRuns: 150 };

function unlessRefused<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof ContractError) return undefined;
    throw error;
  }
}
const apply = (plan: ExecutionPlan, step: Step) => unlessRefused(() => step(plan)) ?? plan;
const finish = (plan: ExecutionPlan, id: (typeof STAGE_IDS)[number]) =>
  completeStage(plan, id, stageEntry(id).completes[0] ?? 'verified');
const recordAll = (plan: ExecutionPlan, result: 'pass' | 'fail') =>
  activeChecks(plan).reduce((next, { id }) => record(next, id, result), plan);

const stageId = fc.constantFrom(...STAGE_IDS);
const invocation = fc.record(
  {
    profile: fc.constantFrom(...ProfileName.options),
    objective: fc.constantFrom(...Objective.options),
    from: fc.constantFrom(...StartStage.options),
    securitySensitive: fc.boolean(),
    stages: fc.array(
      fc.tuple(stageId, fc.constantFrom(...StagePolicy.options)).map((pair) => pair.join('=')),
      { maxLength: 3 },
    ),
  },
  { requiredKeys: [] },
);
const built = fc
  .tuple(invocation, fc.boolean())
  .map(([options, manifestVerified]) =>
    unlessRefused(() => build(options, { code_host: 'github' }, { manifestVerified })),
  )
  .filter((plan) => plan !== undefined);

const proposal = fc.record({ command: fc.constantFrom('npm test', 'npm run a', 'npm run b'), required: fc.boolean() });
const rewrite = fc.record(
  { required: fc.boolean(), criteria: fc.subarray(['AC-1', 'AC-2']), command: fc.constant('true') },
  { requiredKeys: [] },
);
const agentReport = fc.oneof(
  fc.array(proposal, { maxLength: 3 }).map(
    (proposals): Step =>
      (plan) =>
        proposeChecks(plan, proposals),
  ),
  fc.tuple(fc.nat(2), rewrite).map(
    ([index, change]): Step =>
      (plan) => {
        const targets = activeChecks(plan).slice(index, index + 1);
        return extendVerification(
          plan,
          targets.map((check) => ({ ...check, ...change })),
        );
      },
  ),
  fc.constant<Step>((plan) => requireSecurity(plan, 'an agent asked')),
  stageId.map(
    (id): Step =>
      (plan) =>
        finish(plan, id),
  ),
);
const runtimeStep = fc.oneof(
  stageId.map(
    (id): Step =>
      (plan) =>
        selectStage(plan, id, 'a signal'),
  ),
  fc.constantFrom(HEAD, NEXT_HEAD).map(
    (head): Step =>
      (plan) =>
        moveHead(plan, head),
  ),
  fc.constantFrom('pass', 'pass', 'fail').map(
    (result): Step =>
      (plan) =>
        recordAll(plan, result),
  ),
  fc.constant<Step>(settleRemaining),
  built.map(
    (rebuilt): Step =>
      (plan) =>
        reconcileExecutionPlan(plan, rebuilt).plan,
  ),
);
const reached = fc
  .tuple(built, fc.array(fc.oneof(agentReport, runtimeStep), { maxLength: 25, size: 'max' }))
  .map(([plan, steps]) => steps.reduce(apply, moveHead(plan, HEAD)));

const requirementsOf = (plan: ExecutionPlan) => [
  ...plan.stages.filter((stage) => stage.obligation === 'required').map((stage) => stage.stage_id),
  ...plan.obligations.filter(({ state }) => state === 'applies').map(({ obligation_id }) => obligation_id),
  ...activeChecks(plan).flatMap(({ id, command, required, criteria }) =>
    required ? ['', ...criteria].map((criterion) => `${id} ${command} ${criterion}`) : [],
  ),
];

test('every plan survives a round trip through each version that can hold it (surety EXE-07)', () => {
  const property = fc.property(reached, (plan) => {
    const second = { ...plan, verification: null };
    const versions = [
      [plan, 3],
      [second, 2],
      [settleRemaining({ ...second, review: {} }), 1],
    ] as const;
    for (const [original, version] of versions) {
      expect(parseExecutionPlan(JSON.stringify(serializeExecutionPlan(original, version)))).toEqual(original);
    }
  });
  fc.assert(property, RUNS);
});

test('every plan is restored from its projection with the same digest, demands and cap', () => {
  const property = fc.property(reached, (plan) => {
    const projection = projectExecutionPlan(plan);
    const restored = restoreExecutionPlan(projection, ['npm test', 'npm run a', 'npm run b']);
    expect(projectExecutionPlan(restored)).toEqual(projection);
    expect(unmetRequirements(restored)).toEqual(unmetRequirements(plan));
    expect(capConclusion(restored, 'verified')).toBe(capConclusion(plan, 'verified'));
  });
  fc.assert(property, RUNS);
});

test('no sequence of agent reports lowers a requirement or raises the cap (surety VER-03)', () => {
  const property = fc.property(
    reached,
    fc.array(agentReport),
    fc.constantFrom(...Conclusion.options),
    (start, reports, reported) => {
      reports.reduce((before, report) => {
        const after = apply(before, report);
        const cap = capConclusion(after, reported);
        expect(requirementsOf(after)).toEqual(expect.arrayContaining(requirementsOf(before)));
        expect(lowerOf(cap, capConclusion(before, reported))).toBe(cap);
        expect(after === before || after.revision > before.revision).toBe(true);
        return after;
      }, start);
    },
  );
  fc.assert(property, RUNS);
});

test('no plan is stuck: its due stages complete in order, and then it owes no stage, decision or check', () => {
  const property = fc.property(reached, (start) => {
    const changed = start.review.reviewed_head_sha !== undefined && start.review.reviewed_head_sha !== start.head_sha;
    fc.pre(!changed || canSelect(start, 'rereview'));
    let plan = settleRemaining(recordAll(changed ? selectStage(start, 'rereview', 'changed') : start, 'pass'));
    for (const id of STAGE_IDS) if (isDue(plan, id)) plan = finish(plan, id);
    expect(unmetRequirements(plan).filter(({ kind }) => kind !== 'control')).toEqual([]);
  });
  fc.assert(property, RUNS);
});

test('canonical JSON is printable ASCII that reads back, whatever the order of keys', () => {
  const property = fc.property(fc.dictionary(fc.string({ unit: 'binary' }), fc.jsonValue()), (value) => {
    const text = canonicalJson(value);
    expect(text).toMatch(/^[ -~]*$/);
    expect(JSON.parse(text)).toEqual(JSON.parse(JSON.stringify(value)));
    expect(canonicalJson(Object.fromEntries(Object.entries(value).reverse()))).toBe(text);
  });
  fc.assert(property, RUNS);
});
