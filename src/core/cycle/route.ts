import type { StageId } from '../execution/catalog.ts';
import { ContractError } from '../execution/contract-error.ts';
import { blockingFindings, stubbornFindings } from '../execution/review-ledger.ts';
import type { ExecutionPlan } from '../execution/schema.ts';
import { requireSecurity, rereviewDecision } from '../execution/signals.ts';
import { canSelect, isDue, moveHead, selectStage } from '../execution/stages.ts';
import { dueStage } from './decide.ts';
import { type FeatureState, halted } from './state.ts';

/** Revises the execution plan. A stage that is needed and disabled stops the cycle for a person. */
function revised(state: FeatureState, revise: (plan: ExecutionPlan) => ExecutionPlan): FeatureState {
  try {
    return { ...state, execution: revise(state.execution) };
  } catch (error) {
    if (!(error instanceof ContractError) || error.code !== 'STAGE_DISABLED') throw error;
    return halted(state, { reason: 'stage_disabled', note: error.message });
  }
}

export const select = (state: FeatureState, stage: StageId, reason: string): FeatureState =>
  revised(state, (plan) => selectStage(plan, stage, reason));

export const withSecurity = (state: FeatureState, reason: string): FeatureState =>
  revised({ ...state, security: state.security ?? reason }, (plan) => requireSecurity(plan, reason));

export const atHead = (state: FeatureState, head_sha: string): FeatureState => ({
  ...state,
  head_sha,
  execution: moveHead(state.execution, head_sha),
});

export const verifyAgain = (state: FeatureState, reason: string): FeatureState =>
  canSelect(state.execution, 'verify') ? select(state, 'verify', reason) : state;

/** With the planner disabled, the builder gets the gaps directly. */
export const replan = (state: FeatureState, reason: string): FeatureState =>
  canSelect(state.execution, 'plan') ? select(state, 'plan', reason) : state;

/** Who fixes what went wrong: the builder, or after a review the resolver. */
export function fixingStage({ execution }: FeatureState): 'implement' | 'resolve' {
  const reviewed = execution.review.reviewed_head_sha !== undefined && !isDue(execution, 'review');
  return reviewed ? 'resolve' : 'implement';
}

/** Once the audit has nothing for an agent: makes due what the reviews and CI call for. */
export function followUp(state: FeatureState): FeatureState {
  const { execution, review, trouble } = state;
  const due = dueStage(state);
  if (state.halt || (due !== undefined && due !== 'rereview')) return state;

  if (!trouble) {
    const rereview = rereviewDecision(execution);
    if (rereview.applies) return select(state, 'rereview', rereview.reason);
    if (isDue(execution, 'security')) return select(state, 'rereview', 'the security audit is still owed');
    if (due || blockingFindings(review.ledger).length === 0) return state;
  }
  if (stubbornFindings(review.ledger).length > 0) return halted(state, { reason: 'finding_survived' });
  if (review.fixes >= state.terms.limits.rounds || !canSelect(execution, fixingStage(state))) {
    return halted(state, { reason: trouble?.kind === 'ci' ? 'ci_failed' : 'open_findings' });
  }
  const fixing = { ...state, review: { ...review, fixes: review.fixes + 1 } };
  return select(fixing, fixingStage(state), trouble ? 'CI failed' : 'the review has open findings');
}
