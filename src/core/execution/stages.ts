import { CONFIG_FILE } from '../config/config.ts';
import { type Executor, STAGE_IDS, type StageId, stageEntry } from './catalog.ts';
import { ContractError, refuseAny } from './contract-error.ts';
import { isObliged, settled } from './decisions.ts';
import { objectiveExcludes, objectiveNeeds, profileNeeds } from './profiles.ts';
import { checkStructure, revise } from './rules.ts';
import type { ExecutionPlan, Stage } from './schema.ts';

const find = (plan: ExecutionPlan, id: StageId) => plan.stages.find(({ stage_id }) => stage_id === id);

export function stageOf(plan: ExecutionPlan, id: StageId): Stage {
  const { role } = stageEntry(id);
  const stage = find(plan, role);
  if (!stage) throw new ContractError(`Stage "${id}" is not in the plan.`);
  return stage;
}

/** Selected, and not yet completed. */
export const isDue = (plan: ExecutionPlan, id: StageId): boolean =>
  ['planned', 'running'].includes(find(plan, id)?.state ?? 'not_selected');

/** False when its policy or the objective rules the stage out, so that `selectStage` would refuse it. */
export function canSelect(plan: ExecutionPlan, id: StageId): boolean {
  const stage = find(plan, id);
  return (
    stage !== undefined && stage.policy !== 'disabled' && (stage.selected || !objectiveExcludes(plan.objective, id))
  );
}

export function checkExecutable(plan: ExecutionPlan, id: StageId): void {
  checkStructure(plan);
  refuseAny(
    omittedDemands(plan).map(
      (demanded) => `The plan leaves out "${demanded}", which its profile or objective requires.`,
    ),
  );
  const stage = stageOf(plan, id);
  if (stage.resolution === 'pending') throw new ContractError(`Stage "${id}" awaits a pending decision.`);
  if (!stage.selected) throw new ContractError(`Stage "${id}" is not selected: ${stage.reason}.`);
  const awaited = stage.depends_on.filter((dependency) => isDue(plan, dependency));
  refuseAny(awaited.map((dependency) => `Stage "${id}" depends on "${dependency}", which has not completed.`));
}

/** Stages that the profile or the objective requires, and that are neither selected nor expressly not applicable. */
export function omittedDemands(plan: ExecutionPlan): StageId[] {
  return STAGE_IDS.filter((id) => {
    if (!profileNeeds(plan.execution_profile, id) && !objectiveNeeds(plan.objective, id)) return false;
    const stage = find(plan, id);
    // Other writers' catalogs have no `plan`.
    if (!stage) return id !== 'plan' && !objectiveExcludes(plan.objective, id);
    return !stage.selected && stage.resolution !== 'not_applicable' && stage.resolution !== 'pending';
  });
}

/**
 * Makes a stage due because its condition holds, whether it was pending, omitted or completed.
 * Its conditional obligations then apply. A stage that is already due and bound leaves the plan as it is.
 */
export function selectStage(plan: ExecutionPlan, id: StageId, reason: string): ExecutionPlan {
  return makeDue(plan, id, reason, { reopen: true });
}

/** As `selectStage`, but work that has completed stays completed. */
export function requireStage(plan: ExecutionPlan, id: StageId, reason: string): ExecutionPlan {
  return makeDue(plan, id, reason, { reopen: false });
}

function makeDue(plan: ExecutionPlan, id: StageId, reason: string, { reopen }: { reopen: boolean }): ExecutionPlan {
  const stage = stageOf(plan, id);
  if (!canSelect(plan, id)) {
    throw new ContractError(`Stage "${id}" is needed (${reason}), but it is ruled out: ${stage.reason}.`, {
      code: 'STAGE_DISABLED',
      blocked: true,
      next: `Enable ${id} under \`execution.stages\` in ${CONFIG_FILE}, then resume.`,
    });
  }
  const open = plan.obligations.filter(({ subject, state }) => subject === id && state !== 'applies');
  const restarts = !stage.selected || (reopen && stage.state === 'completed');
  if (!restarts && open.length === 0) return plan;

  const obligations = plan.obligations.map((entry) => (open.includes(entry) ? settled(entry, true, reason) : entry));
  const decision = plan.decisions.find(({ subject }) => subject === id);
  const bound = decision?.required || stage.policy === 'required' || isObliged(obligations, id);
  const stages = changeStage(plan, id, {
    selected: true,
    resolution: 'resolved',
    obligation: bound ? 'required' : stage.obligation,
    ...(restarts && { state: 'planned', conclusion: null, reason, provenance: 'observed' }),
  });
  return revise(plan, { stages, obligations, decisions: plan.decisions.filter((other) => other !== decision) });
}

/** A running stage may start again, as on a retry or with a fallback executor. */
export function startStage(plan: ExecutionPlan, id: StageId, executor: Executor | null = null): ExecutionPlan {
  checkDue(plan, id);
  return revise(plan, {
    stages: changeStage(plan, id, { state: 'running', executor: executor ?? stageOf(plan, id).executor }),
  });
}

/** An embedded stage has no dispatch of its own, so a stage may complete without having been started. */
export function completeStage(plan: ExecutionPlan, id: StageId, conclusion: string): ExecutionPlan {
  checkDue(plan, id);
  const { completes } = stageEntry(id);
  if (completes.length > 0 && !completes.includes(conclusion)) {
    throw new ContractError(`Stage "${id}" completes with ${completes.join(' or ')}, not "${conclusion}".`);
  }
  return revise(plan, {
    stages: changeStage(plan, id, { state: 'completed', conclusion }),
    ...((id === 'review' || id === 'rereview') && { review: { ...plan.review, reviewed_head_sha: plan.head_sha } }),
    ...(id === 'verify' && { metadata: { ...plan.metadata, verification_conclusion: conclusion } }),
  });
}

/** What was verified or audited on another commit must be done again. Results stay, bound to their own commits. */
export function moveHead(plan: ExecutionPlan, head: string): ExecutionPlan {
  return head === plan.head_sha ? plan : revise(plan, { ...reopened(plan, ['verify', 'security']), head_sha: head });
}

/** The plan's stages and metadata with the evidence of these stages withdrawn. */
export function reopened(plan: ExecutionPlan, ids: StageId[]): Pick<ExecutionPlan, 'stages' | 'metadata'> {
  const { verification_conclusion: _, ...metadata } = plan.metadata;
  const stages = plan.stages.map(
    (stage): Stage =>
      stage.selected && ids.includes(stage.stage_id) ? { ...stage, state: 'planned', conclusion: null } : stage,
  );
  return { stages, metadata };
}

function checkDue(plan: ExecutionPlan, id: StageId): void {
  checkExecutable(plan, id);
  if (!isDue(plan, id)) throw new ContractError(`Stage "${id}" has completed. Select it again to repeat it.`);
}

const changeStage = (plan: ExecutionPlan, id: StageId, changes: Partial<Stage>): Stage[] =>
  plan.stages.map((stage) => (stage.stage_id === id ? { ...stage, ...changes } : stage));
