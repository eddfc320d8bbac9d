import type { Plan } from '../../core/plan/plan.ts';
import type { Repository } from '../../git/repository.ts';
import { readRecord } from '../../store/files.ts';
import { readOrigin } from '../../store/origin.ts';
import { featureFile, savePlan } from '../feature-files.ts';
import type { Inputs } from '../inputs.ts';
import { admit, sidecarPlan, storedPlan } from '../plans.ts';

/** A plan that a person submitted or put beside the spec, if it is newer than the cycle's own and can be admitted. */
export function personsPlan(repo: Repository, inputs: Inputs, current: Plan | null): Plan | null {
  const { feature_id } = inputs;
  const isDamaged =
    current !== null && !readRecord<Plan>(featureFile(repo.root, feature_id, 'plan.json'), 'plan_version');
  const submitted = readOrigin(repo.root, feature_id)?.planned_by === 'person' && !isDamaged;
  if (current && !submitted) return null;
  const plan = submitted ? storedPlan(repo.root, feature_id) : sidecarPlan(repo.root, inputs);
  if (!plan || plan.plan_version <= (current?.plan_version ?? 0) || admit(inputs, plan, null).rejection) return null;
  savePlan(repo.root, plan, 'person');
  return plan;
}
