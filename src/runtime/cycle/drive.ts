import { type EventEmitter, once } from 'node:events';
import { secretValues } from '../../checks/secrets.ts';
import { decide } from '../../core/cycle/decide.ts';
import type { Event } from '../../core/cycle/events.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import type { WaitStep } from '../../core/cycle/steps.ts';
import { type Summary, summarise } from '../../core/cycle/summary.ts';
import { turnEvent, turnOf, waitingWords } from '../../core/cycle/turns.ts';
import { redact } from '../../core/redact.ts';
import type { Repository } from '../../git/repository.ts';
import type { Database } from '../../process/sqlite.ts';
import type { EventLog } from '../../store/event-log.ts';
import { artifactsOf } from '../../store/feature-folder.ts';
import { readPeers } from '../../store/feature-index.ts';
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
  /** Features whose branches are gone, and so cannot be built on. */
  branchless: ReadonlySet<string>;
  signal?: AbortSignal;
  onUpdate?: (update: Update) => void;
}

/** How often a driver looks for what other processes have recorded. */
const POLL_MS = 250;

/** Takes one feature as far as it can go: decide, perform, record. */
export async function drive(driver: Driver, featureId: string): Promise<void> {
  const { repo, log, slots, onUpdate } = driver;
  const latest = () => log.latest(featureId) as FeatureState;
  const stop = new AbortController();
  const requestStop = () => {
    log.append(featureId, { type: 'stop_requested' });
    stop.abort();
  };
  const record = (event: Event) => {
    const state = log.append(featureId, event);
    onUpdate?.({ summary: summarise(state) });
    return state;
  };
  const artifacts = artifactsOf(repo.root, featureId);

  await slots.take();
  const poll = setInterval(() => latest().halt?.reason === 'stopped' && stop.abort(), POLL_MS);
  driver.signal?.addEventListener('abort', requestStop);
  try {
    if (driver.signal?.aborted) requestStop();
    for (let step = decide(latest()); step.kind !== 'done'; step = decide(latest())) {
      if (step.kind === 'wait') {
        await wait(driver, featureId, step);
        continue;
      }
      const state = step.kind === 'finish' ? latest() : record({ type: 'step_started', step });
      const summary = summarise(state);
      const onProgress = (activity: string) => onUpdate?.({ summary, activity });
      const after = record(await perform(step, state, { repo, artifacts, signal: stop.signal, onProgress }));
      for (const command of after.proposals
        .slice(state.proposals.length)
        .flatMap((id) => artifacts.get<string[]>(id))) {
        journalProposal(driver.database, after, redact(command, secretValues()));
      }
    }
  } finally {
    clearInterval(poll);
    driver.signal?.removeEventListener('abort', requestStop);
    slots.give();
    driver.bell.emit('finished');
  }
}

/** Returns once the feature has something else to do. While it waits, another feature may use its slot. */
async function wait(driver: Driver, featureId: string, step: WaitStep): Promise<void> {
  let awaited = '';
  const ask = (state: FeatureState): Event | null => {
    if (state.halt) return null;
    if (step.for === 'time') return Date.now() >= step.until ? { type: 'timer_fired' } : null;
    const peers = readPeers(driver.database).filter(({ feature_id }) => !driver.branchless.has(feature_id));
    const turn = turnOf(
      step.for,
      { feature_id: featureId, depends_on: state.terms.depends_on, claims: state.plan?.claims ?? [] },
      peers,
    );
    if ('waitFor' in turn && turn.waitFor !== awaited) {
      awaited = turn.waitFor;
      driver.onUpdate?.({ summary: summarise(state), activity: waitingWords(step.for, awaited) });
    }
    return turnEvent(step.for, turn);
  };
  const isOver = () => JSON.stringify(decide(driver.log.appendChosen(featureId, ask))) !== JSON.stringify(step);

  if (isOver()) return;
  driver.slots.give();
  try {
    do await once(driver.bell, 'finished', { signal: AbortSignal.timeout(POLL_MS) }).catch(() => {});
    while (!isOver());
  } finally {
    await driver.slots.take();
  }
}
