import { join, resolve } from 'node:path';
import { type Answer, answer } from '../../core/answer.ts';
import { SuretyError } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import type { TraceSummary } from '../../core/plan/admit.ts';
import type { Plan } from '../../core/plan/plan.ts';
import { readPlan } from '../../core/plan/read-plan.ts';
import { noObligations } from '../../core/spec/no-obligations.ts';
import { withLock } from '../../process/lock.ts';
import { takeInFromCheckout } from '../checkout-intake.ts';
import { saveManifests, savePlan } from '../feature-files.ts';
import { admit, readPlanFile, sidecarPlan, storedPlan } from '../plans.ts';
import { findSpec } from '../specs.ts';
import { enter, type Place } from './place.ts';

export interface SubmitPlanOptions extends Place {
  spec: string;
  /** The plan, or the path of its file. */
  plan: string | object;
}

export interface PlanReceipt {
  feature_id: string;
  /** The stored version: after a rejection, the earlier plan's, or null. */
  plan_version: number | null;
  findings: Finding[];
  summary: TraceSummary;
}

/** Admits a first plan or a revision. */
export const submitPlan = (options: SubmitPlanOptions): Promise<Answer<PlanReceipt>> => admitOver(options);

/** Admits only a revision, and with `expectedVersion` only one of the plan that the caller read. */
export function updatePlan(options: SubmitPlanOptions & { expectedVersion?: number }): Promise<Answer<PlanReceipt>> {
  return admitOver(options, (current) => {
    if (!current) {
      throw new SuretyError('PLAN_NOT_FOUND', `${options.spec} has no plan to revise.`, {
        next: 'Submit a first plan.',
        retryable: true,
      });
    }
    const { expectedVersion = current.plan_version } = options;
    if (expectedVersion === current.plan_version) return;
    throw new SuretyError(
      'VERSION_CONFLICT',
      `The plan is at version ${current.plan_version}, not ${expectedVersion}.`,
      {
        next: 'Read the plan again, and revise that.',
        blocked: true,
        retryable: true,
      },
    );
  });
}

/** `expect` sees the current plan while no one else can change it, and may refuse by throwing. */
async function admitOver(options: SubmitPlanOptions, expect?: (current: Plan | null) => void) {
  const { repo, cwd } = await enter(options);
  const spec = findSpec(repo, cwd, options.spec);
  const { feature_id } = spec;
  const plan =
    typeof options.plan === 'string'
      ? readPlanFile(resolve(cwd, options.plan), options.plan)
      : readPlan(JSON.stringify(options.plan), 'The plan');
  const intake = await takeInFromCheckout(repo, spec);
  const { manifest } = intake.inputs;

  return withLock(join(repo.stateDir, 'plans.lock'), async () => {
    const previous = storedPlan(repo.root, feature_id);
    expect?.(previous ?? sidecarPlan(repo.root, spec));
    const { findings, summary, rejection } = admit(intake.inputs, plan, previous);
    const refusal = manifest.obligations.length === 0 ? noObligations(spec.location.path, manifest) : rejection;
    saveManifests(repo.root, intake);
    if (!refusal) savePlan(repo.root, plan, 'person');
    const plan_version = (refusal ? previous : plan)?.plan_version ?? null;
    return answer({ feature_id, plan_version, findings, summary }, refusal);
  });
}
