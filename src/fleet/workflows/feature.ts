import {
  CancellationScope,
  condition,
  continueAsNew,
  defineQuery,
  defineSignal,
  getExternalWorkflowHandle,
  setHandler,
  upsertMemo,
  workflowInfo,
} from '@temporalio/workflow';
import { decide } from '../../core/cycle/decide.ts';
import type { Event } from '../../core/cycle/events.ts';
import { evolve } from '../../core/cycle/evolve.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import type { Attempt, FinishStep, WaitStep } from '../../core/cycle/steps.ts';
import { summarise } from '../../core/cycle/summary.ts';
import { turnEvent } from '../../core/cycle/turns.ts';
import { type Bulletin, coordinatorId, MESSAGES, type Snapshot, type TurnReply } from '../protocol.ts';
import { atOnce, queued } from './activities.ts';

/** In case somebody has terminated the coordinator. */
const ASK_AGAIN_AFTER = '10m';

/** Takes one feature as far as it can go: decide, perform, record. */
export async function feature({ fleet, position: [opening, events], state }: Snapshot): Promise<void> {
  let underWay: CancellationScope | undefined;
  const snapshot = (): Snapshot => ({ fleet, position: [opening, events], state });
  const isStopped = () => state.halt?.reason === 'stopped';
  const announce = (news?: Partial<Bulletin>) => upsertMemo({ bulletin: { summary: summarise(state), ...news } });

  function record(event: Event, news?: Partial<Bulletin>): void {
    state = evolve(state, { ...event, at: Date.now() });
    events += 1;
    announce(news);
    if (isStopped()) underWay?.cancel();
  }

  async function attempt(step: Attempt): Promise<void> {
    record({ type: 'step_started', step });
    underWay = new CancellationScope();
    const { event, notices } = await underWay
      .run(() => queued(state.attempts === 1).takeStep(step, snapshot()))
      .catch((error) => {
        if (!isStopped()) throw error;
        return { event: { type: 'step_failed', halt: { reason: 'stopped' } } as const, notices: undefined };
      });
    underWay = undefined;
    record(event, { notices });
  }

  let kept = events;
  async function finish(step: FinishStep): Promise<void> {
    kept = events + 1;
    record((await atOnce.takeStep(step, snapshot())).event);
  }

  /** Returns once the state has changed, or it is time to ask again. */
  async function wait(step: WaitStep): Promise<void> {
    const before = events;
    const changed = () => events !== before;
    if (step.for === 'time') {
      if (!(await condition(changed, Math.max(1, step.until - Date.now())))) record({ type: 'timer_fired' });
      return;
    }
    const { feature_id, cycle_id, base_ref, terms, plan } = state;
    const request = { feature_id, cycle_id, base_ref, depends_on: terms.depends_on, claims: plan?.claims ?? [] };
    await atOnce.requestTurn(fleet, { for: step.for, ...request });
    await condition(changed, ASK_AGAIN_AFTER);
  }

  setHandler(defineQuery<FeatureState>(MESSAGES.state), () => state);
  setHandler(defineSignal<[Event]>(MESSAGES.event), (event) => record(event));
  setHandler(defineSignal<[TurnReply]>(MESSAGES.turnJudged), ({ for: kind, turn }) => {
    const step = decide(state);
    if (step.kind !== 'wait' || step.for !== kind) return;
    const event = turnEvent(kind, turn);
    if (event) record(event);
    else if ('waitFor' in turn) announce({ awaited: { feature_id: turn.waitFor, for: kind } });
  });

  for (let step = decide(state); step.kind !== 'done'; step = decide(state)) {
    if (workflowInfo().continueAsNewSuggested) return continueAsNew<typeof feature>(snapshot());
    if (step.kind === 'wait') await wait(step);
    else await (step.kind === 'finish' ? finish(step) : attempt(step));
  }

  // No coordinator runs unless a feature waits.
  await getExternalWorkflowHandle(coordinatorId(fleet))
    .signal(MESSAGES.featureEnded)
    .catch(() => {});
  // What a person said during the last step must reach origin too.
  while (kept !== events) {
    kept = events;
    await atOnce.keepState(snapshot());
  }
}
