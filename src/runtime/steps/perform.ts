import { secretValues } from '../../checks/secrets.ts';
import type { Event } from '../../core/cycle/events.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import type { Attempt, FinishStep } from '../../core/cycle/steps.ts';
import type { StopDetail } from '../../core/cycle/stops.ts';
import { redact } from '../../core/redact.ts';
import { explainFailure } from '../failure.ts';
import { performAgentStep } from './agent.ts';
import type { StepContext } from './context.ts';
import { finish } from './finish.ts';
import { sync } from './sync.ts';
import { verify } from './verify.ts';

/** Does one step and says what came of it. Doing it again under the same attempt id repeats no finished work. */
export async function perform(step: Attempt | FinishStep, state: FeatureState, context: StepContext): Promise<Event> {
  if (step.kind === 'finish') return finish(step, state, context);
  try {
    context.signal?.throwIfAborted();
    return await attempt(step, state, context);
  } catch (error) {
    if (context.signal?.aborted) return { type: 'step_failed', halt: { reason: 'stopped' } };
    const { message, suggested_next_actions } = explainFailure(error).body;
    const detail: StopDetail = { lines: [redact(message, secretValues())], next: suggested_next_actions };
    return { type: 'step_failed', halt: { reason: 'error', detail: context.artifacts.put(detail) } };
  }
}

async function attempt(step: Attempt, state: FeatureState, context: StepContext): Promise<Event> {
  switch (step.kind) {
    case 'agent':
      return performAgentStep(step, state, context);
    case 'verify':
      return verify(state, context);
    case 'sync':
      return sync(state, context);
    case 'publish':
      return (await import('./publish.ts')).publish(state, context);
    case 'ci':
      return (await import('./await-ci.ts')).awaitCi(state, context);
  }
}
