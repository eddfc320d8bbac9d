import type { AgentStage } from '../execution/catalog.ts';
import { blockingFindings } from '../execution/review-ledger.ts';
import { settleRemaining } from '../execution/signals.ts';
import { isDue } from '../execution/stages.ts';
import { unmetRequirements } from '../execution/unmet.ts';
import { sha256 } from '../hash.ts';
import { openWork } from './audit-digest.ts';
import { isOverBudget } from './spending.ts';
import type { FeatureState } from './state.ts';
import type { Step } from './steps.ts';
import type { Halt } from './stops.ts';

/** Fixes come before the verification that judges them, and reviews after it. */
const RUN_ORDER = ['issue_review', 'plan', 'implement', 'qa', 'resolve', 'verify', 'review', 'rereview'] as const;

export const dueStage = ({ execution }: FeatureState) => RUN_ORDER.find((stage) => isDue(execution, stage));

const finish = (halt: Halt | null): Step => ({ kind: 'finish', halt });

/** The next step. The execution plan says which stage is due, and `evolve` is what makes stages due. */
export function decide(state: FeatureState): Step {
  if (state.phase !== 'active') return { kind: 'done' };
  if (state.in_flight) return state.in_flight;
  const attempt_id = `${state.cycle_id}-${state.attempts + 1}`;
  const hasChange = state.head_sha !== state.base_sha;
  const unpublished = state.terms.publishes && hasChange && state.publication?.key !== publicationKey(state);
  if (state.halt) {
    const tellReviewers = unpublished && state.publication && !['stopped', 'error'].includes(state.halt.reason);
    return tellReviewers ? { kind: 'publish', attempt_id } : finish(state.halt);
  }
  if (state.questions) return finish({ reason: 'questions', detail: state.questions });
  if (state.terms.depends_on.length > 0 && !state.turns.includes('dependencies')) {
    return { kind: 'wait', for: 'dependencies' };
  }
  if (state.behind.length > 0) return { kind: 'sync', attempt_id };

  const stage = dueStage(state);
  if (stage === 'verify') return { kind: 'verify', attempt_id };
  if (stage === undefined || stage === 'review' || stage === 'rereview') {
    if (unpublished && state.audit) return { kind: 'publish', attempt_id };
    const ci = state.execution.controls.find(({ control_id }) => control_id === 'ci');
    const awaitsCi = ci?.requirement === 'required' && state.ci.head_sha !== state.head_sha;
    if (awaitsCi && (stage === undefined || ci.timing === 'strict')) return { kind: 'ci', attempt_id };
  }
  return stage ? dispatch(state, stage, attempt_id) : finish(lastObjection(state));
}

function dispatch(state: FeatureState, stage: AgentStage, attempt_id: string): Step {
  const { limits, performers, manifest_missing } = state.terms;
  if (stage !== 'issue_review' && manifest_missing) return finish({ reason: 'manifest_missing' });
  if (stage === 'implement' && !state.turns.includes('overlap')) return { kind: 'wait', for: 'overlap' };

  if (isOverBudget(state)) return finish({ reason: 'budget' });

  const freeAt = performers[stage].map(({ key }) => state.limited[key] ?? 0);
  const free = freeAt.findIndex((time) => time <= state.now);
  if (free >= 0) return { kind: 'agent', attempt_id, stage, fallback: free > 0 };
  const until = Math.min(...freeAt);
  const tooLong = state.pauses.total_ms + until - state.now > limits.pause_timeout;
  return tooLong ? finish({ reason: 'rate_limited' }) : { kind: 'wait', for: 'time', until };
}

/** With no stage left to run: why the feature is still not ready, if it is not. */
function lastObjection({ execution, audit, review }: FeatureState): Halt | null {
  if (!audit) return { reason: 'verification_unverified', note: 'Nothing has verified the change.' };
  if (blockingFindings(review.ledger).length > 0) return { reason: 'open_findings' };
  const unmet = unmetRequirements(settleRemaining(execution));
  // A failure that the base has too is the only way for a failed check to get this far.
  if (unmet.length > 0 && audit.conclusion !== 'failed') {
    return { reason: 'verification_unverified', note: unmet.map(({ message }) => message).join(' ') };
  }
  return audit.blocked || unmet.length > 0 || openWork(audit) > 0 ? { reason: 'sign_off_wanted' } : null;
}

/** Changes whenever there is something new for the pull request to show. */
export function publicationKey({ head_sha, audit, receipts, review, halt }: FeatureState): string {
  const shown = [head_sha, audit?.fingerprint, audit?.conclusion, receipts.length, review.ledger, halt?.reason];
  return sha256(JSON.stringify(shown)).slice(0, 16);
}
