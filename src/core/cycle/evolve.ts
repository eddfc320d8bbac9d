import { unique } from '../collections.ts';
import { ContractError } from '../execution/contract-error.ts';
import { settleRemaining } from '../execution/signals.ts';
import { moveHead, startStage } from '../execution/stages.ts';
import { afterAgent } from './after-agent.ts';
import { afterAudit, NO_PROGRESS_YET } from './after-audit.ts';
import { afterCi, afterSync } from './after-upstream.ts';
import { dueStage } from './decide.ts';
import type { Recorded, Started } from './events.ts';
import { afterResume, withTerms } from './resume.ts';
import { verifyAgain, withSecurity } from './route.ts';
import { type FeatureState, halted } from './state.ts';
import type { Attempt } from './steps.ts';

/** Folds one event into the state of a feature. */
export function evolve(state: FeatureState | null, event: Recorded): FeatureState {
  if (event.type === 'started') return begin(event);
  if (!state) throw new ContractError(`A feature's log cannot start with "${event.type}".`);
  return withStandingDemands(apply({ ...state, now: Math.max(state.now, event.at) }, event, state.now));
}

/** What must hold whenever a cycle goes on, however it was stopped, resumed or signed off in between. */
function withStandingDemands(before: FeatureState): FeatureState {
  if (before.phase !== 'active' || before.in_flight) return before;
  const state = before.security ? withSecurity(before, before.security) : before;
  const stale = state.audit && state.audit.inputs !== state.terms.inputs;
  return stale ? verifyAgain(state, 'the sign-offs or settings changed') : state;
}

function apply(state: FeatureState, event: Exclude<Recorded, Started>, previousAt: number): FeatureState {
  const landed = { ...state, in_flight: null };
  switch (event.type) {
    case 'resumed':
      return afterResume(state, event);
    case 'step_started':
      return startStep(state, event.step);
    case 'agent_ended':
      return state.in_flight?.kind === 'agent' ? afterAgent(landed, state.in_flight, event) : state;
    case 'verified':
      return afterAudit(landed, event);
    case 'synced':
      return afterSync(landed, event);
    case 'published':
      return { ...landed, publication: event.publication };
    case 'ci_ended':
      return afterCi(landed, event);
    case 'step_failed':
      // This reason replaces an earlier one, or a publication that keeps failing would be tried for ever.
      return { ...landed, halt: event.halt };
    case 'turn_granted': {
      const built_on = unique([...state.built_on, ...event.onto.flatMap(({ feature_id }) => feature_id ?? [])]);
      return { ...state, turns: [...state.turns, event.for], behind: [...state.behind, ...event.onto], built_on };
    }
    case 'timer_fired':
      return { ...state, pauses: { ...state.pauses, total_ms: state.pauses.total_ms + state.now - previousAt } };
    case 'finished':
      // A sign-off that arrived while the cycle was ending calls for another audit.
      if (!event.halt && dueStage(state)) return landed;
      return { ...landed, phase: 'finished', halt: event.halt, execution: settleRemaining(state.execution) };
    case 'signed_off':
      return withTerms(state, event.terms);
    case 'answered':
      return { ...state, questions: null, answers: [...state.answers, event.answer] };
    case 'stop_requested':
      return state.phase === 'active' ? halted(state, { reason: 'stopped' }) : state;
    case 'merge_refused':
      return { ...state, merge_refused: true };
    case 'merged':
      return { ...state, phase: 'merged', merge_refused: false };
  }
}

function startStep(state: FeatureState, step: Attempt): FeatureState {
  const started = {
    ...state,
    in_flight: step,
    in_flight_since: state.now,
    attempts: state.attempts + (state.in_flight ? 0 : 1),
  };
  if (step.kind === 'verify') return { ...started, execution: startStage(state.execution, 'verify') };
  if (step.kind !== 'agent') return started;
  const performer = state.terms.performers[step.stage][step.fallback ? 1 : 0];
  return { ...started, execution: startStage(state.execution, step.stage, performer?.executor) };
}

function begin({ type: _, at, ...started }: Started & { at: number }): FeatureState {
  return {
    now: at,
    plan: null,
    rejection: null,
    plan_change: null,
    // A run that starts after the building judges all of the plan at once.
    slice: started.plan && started.terms.invocation.from ? started.plan.slices - 1 : 0,
    audit: null,
    progress: NO_PROGRESS_YET,
    rounds: [],
    review: { ledger: [], reports: {}, fixes: 0 },
    security: null,
    proposals: [],
    questions: null,
    answers: [],
    trouble: null,
    conflicts: null,
    turns: [],
    behind: [],
    built_on: [],
    limited: {},
    pauses: { count: 0, total_ms: 0 },
    usage: {},
    receipts: [],
    publication: null,
    ci: { head_sha: null, moves: 0 },
    attempts: 0,
    in_flight: null,
    in_flight_since: at,
    halt: null,
    phase: 'active',
    merge_refused: false,
    ...started,
    execution: moveHead(started.execution, started.head_sha),
  };
}
