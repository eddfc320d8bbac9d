import { join } from 'node:path';
import { policyOf } from '../core/config/config.ts';
import { branchOf } from '../core/cycle/branch.ts';
import { SuretyError } from '../core/errors.ts';
import { parseIfValid } from '../core/parse-if-valid.ts';
import { type Admission, admitPlan } from '../core/plan/admit.ts';
import { Plan } from '../core/plan/plan.ts';
import { readPlan } from '../core/plan/read-plan.ts';
import { excusedBy, resolveSignOffs } from '../core/sign-offs/resolve.ts';
import { sharesItsFolder, sidecarPlanPathOf } from '../core/spec/locate.ts';
import { askGit } from '../git/git.ts';
import { isAncestor } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';
import { readText } from '../store/files.ts';
import { readOrigin } from '../store/origin.ts';
import { featureFile } from './feature-files.ts';
import type { Inputs } from './inputs.ts';
import type { Spec } from './specs.ts';

export function readPlanFile(file: string, name = file): Plan {
  const text = readText(file);
  if (text !== null) return readPlan(text, name);
  throw new SuretyError('PLAN_NOT_FOUND', `There is no plan at ${name}.`, { next: 'Name a plan.json.' });
}

export function storedPlan(root: string, featureId: string): Plan | null {
  const file = featureFile(root, featureId, 'plan.json');
  const text = readText(file);
  return text === null ? null : readPlan(text, file);
}

/** The `plan.json` beside a spec, unless it is another feature's or another tool's. */
export function sidecarPlan(root: string, { feature_id, location }: Spec): Plan | null {
  const path = sidecarPlanPathOf(location);
  const text = readText(join(root, path));
  if (text === null) return null;
  const isOwn =
    !sharesItsFolder(location) || parseIfValid(Plan.pick({ feature_id: true }), text)?.feature_id === feature_id;
  return isOwn ? { ...readPlan(text, path), feature_id } : null;
}

export function newestPlan(root: string, spec: Spec): Plan | null {
  const [stored, sidecar] = [storedPlan(root, spec.feature_id), sidecarPlan(root, spec)];
  return (stored?.plan_version ?? 0) > (sidecar?.plan_version ?? 0) ? stored : sidecar;
}

/** The plan that a change is judged by. A run's own plan speaks only for work that has that run's commits in it. */
export async function currentPlan(repo: Repository, spec: Spec, base: string, head: string): Promise<Plan | null> {
  const { planned_by, delivered_at } = readOrigin(repo.root, spec.feature_id) ?? {};
  const spent = delivered_at !== undefined && (await isAncestor(repo, delivered_at, base));
  const foreign = planned_by === 'run' && !(await sharesWork(repo, branchOf(spec.feature_id), base, head));
  return spent || foreign ? sidecarPlan(repo.root, spec) : newestPlan(repo.root, spec);
}

async function sharesWork(repo: Repository, branch: string, base: string, head: string): Promise<boolean> {
  const shared = await askGit(repo.root, ['merge-base', `refs/heads/${branch}`, head]);
  return shared !== null && !(await isAncestor(repo, shared, base));
}

export function admit(
  { manifest, manifestRequired, config, signOffs }: Inputs,
  plan: Plan,
  previous: Plan | null,
): Admission {
  const excused = excusedBy(resolveSignOffs(signOffs, manifest));
  return admitPlan({ plan, previous, manifest, manifestRequired, policy: policyOf(config), excused });
}
