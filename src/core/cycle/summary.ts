import type { Rollup } from '../coverage/audit.ts';
import { type Conclusion, lowerOf } from '../execution/conclusion.ts';
import { blockingFindings } from '../execution/review-ledger.ts';
import { capConclusion } from '../execution/verification.ts';
import type { Usage } from '../usage.ts';
import { decide } from './decide.ts';
import { type Outcome, outcomeOf } from './outcome.ts';
import { totalUsage } from './spending.ts';
import type { FeatureState } from './state.ts';
import type { Halt, StopReason } from './stops.ts';

export interface Summary {
  feature_id: string;
  outcome: Outcome;
  stop_reason: StopReason | null;
  conclusion: Conclusion;
  branch: string;
  head_sha: string;
  /** Null until the first audit. */
  rollup: Rollup | null;
  usage: Usage & { agent_calls: number; by_stage: FeatureState['usage'] };
  spec_path: string;
  base_ref: string | null;
  /** The stage or step under way. */
  stage: string | null;
  /** When a paused feature goes on, in epoch milliseconds. */
  paused_until: number | null;
  /** Features whose branches this one was built on. */
  built_on: string[];
  pull_request: string | null;
  merge_refused: boolean;
  halt: Halt | null;
}

export function summarise(state: FeatureState): Summary {
  const { feature_id, branch, head_sha, spec_path, base_ref, built_on, merge_refused, in_flight } = state;
  const step = decide(state);
  const halt = state.phase === 'finished' ? state.halt : null;
  const waiting = step.kind === 'wait' ? (step.for === 'time' ? 'paused' : 'queued') : null;
  const active: Outcome = waiting ?? (state.attempts === 0 ? 'queued' : 'running');
  const calls = Object.values(state.usage).reduce((sum, used) => sum + used.calls, 0);
  return {
    feature_id,
    outcome: { active, finished: outcomeOf(halt), merged: 'merged' as const }[state.phase],
    stop_reason: halt?.reason ?? null,
    conclusion: conclusionOf(state),
    branch,
    head_sha,
    rollup: state.audit?.rollup ?? null,
    usage: { ...totalUsage(state), agent_calls: calls, by_stage: state.usage },
    spec_path,
    base_ref,
    stage: in_flight && (in_flight.kind === 'agent' ? in_flight.stage : in_flight.kind),
    paused_until: step.kind === 'wait' && step.for === 'time' ? step.until : null,
    built_on,
    pull_request: state.publication?.url ?? null,
    merge_refused,
    halt,
  };
}

/** A feature that is active and that nothing drives was interrupted. */
export function summariseAsFound({ state, driven }: { state: FeatureState; driven: boolean }): Summary {
  const summary = summarise(state);
  return state.phase === 'active' && !driven ? { ...summary, outcome: 'interrupted' } : summary;
}

/** The audit's conclusion, lowered by whatever has happened since. */
function conclusionOf({ audit, execution, review, head_sha }: FeatureState): Conclusion {
  if (audit?.head_sha !== head_sha) return 'not_verified';
  const capped = capConclusion(execution, audit.conclusion);
  return blockingFindings(review.ledger).length > 0 ? lowerOf(capped, 'not_verified') : capped;
}
