import { isObliged, resolveDecision, settleObligation } from './decisions.ts';
import { objectiveExcludes } from './profiles.ts';
import { revise } from './rules.ts';
import type { Decision, ExecutionPlan } from './schema.ts';
import { requireStage } from './stages.ts';

/** Requires the security audit for the rest of the cycle. A local change has no review to hold one. */
export function requireSecurity(plan: ExecutionPlan, reason: string): ExecutionPlan {
  return objectiveExcludes(plan.objective, 'security') ? plan : requireStage(plan, 'security', reason);
}

/** The one rereview rule, for every profile: only a change since the last review calls for another. */
export function rereviewDecision(plan: ExecutionPlan): { applies: boolean; reason: string } {
  const reviewed = plan.review.reviewed_head_sha;
  if (reviewed === undefined) return { applies: false, reason: 'nothing has been reviewed' };
  if (reviewed !== plan.head_sha) return { applies: true, reason: 'the code changed after the review' };
  return { applies: false, reason: 'the review is current' };
}

/** Records that the code host's checks passed on the head commit. They never stand in for the plan's own checks. */
export const recordCiPassed = (plan: ExecutionPlan): ExecutionPlan =>
  revise(plan, { metadata: { ...plan.metadata, ci_passed_sha: plan.head_sha } });

const NO_SIGNAL: Record<Decision['awaits'], string> = {
  diff: 'nothing in the cycle called for it',
  review_outcome: 'no review requested changes',
  post_review_changes: 'nothing changed after a review',
};

/**
 * Ends a cycle with no decision pending: what no signal called for does not apply. A rereview that is owed is selected,
 * and if it is disabled its conditional obligation stays open. A resumed cycle can still select any of them.
 */
export function settleRemaining(plan: ExecutionPlan): ExecutionPlan {
  const rereview = rereviewDecision(plan);
  const isOwed = (subject: string) => subject === 'rereview' && rereview.applies;
  let next = plan;
  for (const { subject, awaits } of plan.decisions) {
    const applies = isOwed(subject) || isObliged(plan.obligations, subject);
    next = resolveDecision(next, subject, applies, applies ? 'a conditional obligation applies' : NO_SIGNAL[awaits]);
  }
  for (const { obligation_id, subject, state } of next.obligations) {
    if (state === 'pending' && !isOwed(subject)) next = settleObligation(next, obligation_id, false, NO_SIGNAL.diff);
  }
  return next === plan ? plan : revise(plan, next);
}
