import { type EventEmitter, once } from 'node:events';
import { decide } from '../../core/cycle/decide.ts';
import type { Event } from '../../core/cycle/events.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import type { WaitStep } from '../../core/cycle/steps.ts';
import { type Summary, summarise } from '../../core/cycle/summary.ts';
import { type Peer, turnEvent, turnOf, waitingWords } from '../../core/cycle/turns.ts';
import type { Repository } from '../../git/repository.ts';
import type { Database } from '../../process/sqlite.ts';
import type { EventLog } from '../../store/event-log.ts';
import { artifactsOf } from '../../store/feature-folder.ts';
import { journalProposal } from '../../store/journal.ts';
import { perform } from '../steps/perform.ts';
import type { Slots } from './slots.ts';

export interface Update {
  summary: Summary;
  /** The latest thing that the agent or the checks did. */
  activity?: string;
}

/** What the features of one run share. */
export interface Driver {
  repo: Repository;
  database: Database;
  log: EventLog;
  slots: Slots;
  /** Emits `finished`, so that a feature which waits for another goes on at once. */
  bell: EventEmitter;
  peers: (self: FeatureState) => Peer[];
  signal?: AbortSignal;
  onUpdate?: (update: Update) => void;
  /** Something that a person should know, outside any one step. */
  onNotice?: (message: string) => void;
}

/** How often a driver looks for what other processes have recorded. */
const POLL_MS = 250;

/** Takes one feature as far as it can go: decide, perform, record. It holds a slot except while it waits. */
export async function drive(driver: Driver, featureId: string): Promise<void> {
  const { repo, log, slots, onUpdate, onNotice } = driver;
  const latest = () => log.latest(featureId) as FeatureState;
  const record = (event: Event) => {
    const state = log.append(featureId, event);
    onUpdate?.({ summary: summarise(state) });
    return state;
  };
  const artifacts = artifactsOf(repo.root, featureId);

  const stop = new AbortController();
  const abort = () => stop.abort();
  const poll = setInterval(() => {
    try {
      if (latest().halt?.reason === 'stopped') abort();
    } catch {
      // The loop meets the same error, once the step has ended.
      abort();
    }
  }, POLL_MS);
  driver.signal?.addEventListener('abort', abort);
  if (driver.signal?.aborted) abort();

  let hasSlot = false;
  const giveSlot = () => {
    if (hasSlot) slots.give();
    hasSlot = false;
  };
  try {
    for (let step = decide(latest()); step.kind !== 'done'; step = decide(latest())) {
      if (stop.signal.aborted && step.kind !== 'finish' && !latest().halt) record({ type: 'stop_requested' });
      else if (step.kind === 'wait') await wait(driver, featureId, step, stop.signal, giveSlot);
      else if (step.kind !== 'finish' && !hasSlot && !stop.signal.aborted) hasSlot = await slots.take(stop.signal);
      else {
        const state = step.kind === 'finish' ? latest() : record({ type: 'step_started', step });
        const summary = summarise(state);
        const onProgress = (activity: string) => onUpdate?.({ summary, activity });
        const context = { repo, artifacts, signal: stop.signal, onProgress, onNotice };
        const after = record(await perform(step, state, context));
        const proposed = after.proposals.slice(state.proposals.length).flatMap((id) => artifacts.get<string[]>(id));
        for (const command of proposed) journalProposal(driver.database, after, command);
      }
    }
  } finally {
    clearInterval(poll);
    driver.signal?.removeEventListener('abort', abort);
    giveSlot();
  }
}

/** Returns once the feature has something else to do, or is stopped. */
async function wait(driver: Driver, featureId: string, step: WaitStep, stop: AbortSignal, onIdle: () => void) {
  let awaited = '';
  const ask = (state: FeatureState): Event | null => {
    if (state.halt) return null;
    if (step.for === 'time') return Date.now() >= step.until ? { type: 'timer_fired' } : null;
    const turn = turnOf(
      step.for,
      { feature_id: featureId, depends_on: state.terms.depends_on, claims: state.plan?.claims ?? [] },
      driver.peers(state),
    );
    if ('waitFor' in turn && turn.waitFor !== awaited) {
      awaited = turn.waitFor;
      driver.onUpdate?.({ summary: summarise(state), activity: waitingWords(step.for, awaited) });
    }
    return turnEvent(step.for, turn);
  };
  const isOver = () => JSON.stringify(decide(driver.log.appendChosen(featureId, ask))) !== JSON.stringify(step);

  while (!stop.aborted && !isOver()) {
    onIdle();
    await once(driver.bell, 'finished', { signal: AbortSignal.timeout(POLL_MS) }).catch(() => {});
  }
}
