import { activeChecks, checkNameOf } from './checks.ts';
import type { ExecutionPlan } from './schema.ts';
import { rereviewDecision } from './signals.ts';
import { isDue, omittedDemands } from './stages.ts';
import { currentResult } from './verification.ts';

export interface Unmet {
  kind: 'stage' | 'decision' | 'check' | 'control';
  id: string;
  message: string;
}

/** What the plan still demands on its head commit. A cycle is ready only when this is empty. */
export const unmetRequirements = (plan: ExecutionPlan): Unmet[] => [...unmet(plan)];

function* unmet(plan: ExecutionPlan): Generator<Unmet> {
  for (const id of omittedDemands(plan)) yield { kind: 'stage', id, message: `The plan leaves out ${id}.` };
  for (const { stage_id: id } of plan.stages) {
    if (isDue(plan, id)) yield { kind: 'stage', id, message: `Stage ${id} has not completed.` };
  }
  if (rereviewDecision(plan).applies && !isDue(plan, 'rereview')) {
    yield { kind: 'stage', id: 'rereview', message: 'The code changed after its last review.' };
  }
  for (const { subject: id } of plan.decisions)
    yield { kind: 'decision', id, message: `The decision on ${id} is pending.` };

  // Only a custom local change can disable `verify`, and its conclusion is then capped instead.
  const verifies = !plan.stages.some(({ stage_id, policy }) => stage_id === 'verify' && policy === 'disabled');
  for (const check of verifies ? activeChecks(plan) : []) {
    const result = check.required ? currentResult(plan, check.id) : 'pass';
    if (result === 'pass') continue;
    const message = `Required check ${checkNameOf(check)} ${result === 'fail' ? 'fails' : 'has not passed'} on the head commit.`;
    yield { kind: 'check', id: check.id, message };
  }

  const needsCi = plan.controls.some(
    ({ control_id, requirement }) => control_id === 'ci' && requirement === 'required',
  );
  if (needsCi && plan.metadata.ci_passed_sha !== plan.head_sha) {
    yield { kind: 'control', id: 'ci', message: 'CI has not passed on the head commit.' };
  }
}
