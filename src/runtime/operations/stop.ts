import { setTimeout as sleep } from 'node:timers/promises';
import { type Answer, answer } from '../../core/answer.ts';
import { isUnderWay } from '../../core/cycle/outcome.ts';
import { summariseAsFound } from '../../core/cycle/summary.ts';
import { errorBody } from '../../core/errors.ts';
import { duration, listSome } from '../../core/words.ts';
import { endOrphan } from '../../process/supervise.ts';
import { type Mailbox, mailboxOf, requireRun, type WithMailbox } from '../cycle/mailbox.ts';
import { describeSummary } from '../feature-summary.ts';
import { featureIdFrom } from '../known-features.ts';
import { pidFileOf } from '../steps/context.ts';
import type { Features } from './drive-batch.ts';
import { enter, type Place } from './place.ts';

export interface StopOptions extends Place, WithMailbox {
  /** The default is every feature that is under way. */
  feature?: string;
}

const PATIENCE_MS = 30_000;

/** Stops features, and waits until their work is committed. `resume` goes on from there. */
export async function stop(options: StopOptions = {}): Promise<Answer<Features>> {
  const { repo, cwd } = await enter(options);
  const mailbox = mailboxOf(repo, options);
  const named = options.feature === undefined ? null : featureIdFrom(repo, cwd, options.feature);

  const ids: string[] = [];
  for (const id of named ? [named] : await unsettled(mailbox)) {
    const found = await requireRun(mailbox, id);
    const isActive = found.state.phase === 'active';
    if (isActive && found.driven) await mailbox.send(id, { type: 'stop_requested' });
    else if (isActive) await endOrphan(pidFileOf(repo, id));
    if (isActive || named) ids.push(id);
  }

  const deadline = Date.now() + PATIENCE_MS;
  const features = [];
  for (const id of ids) {
    let found = await requireRun(mailbox, id);
    while (found.driven && found.state.phase === 'active' && Date.now() < deadline) {
      await sleep(100);
      found = await requireRun(mailbox, id);
    }
    features.push(describeSummary(repo.root, summariseAsFound(found)));
  }
  const going = features.filter(isUnderWay);
  const message = `Still under way after ${duration(PATIENCE_MS)}: ${listSome(going.map(({ feature_id }) => feature_id))}.`;
  const late = errorBody('NOT_STOPPED', message, { next: 'surety status', retryable: true });
  return answer({ features }, going.length > 0 ? late : null);
}

async function unsettled(mailbox: Mailbox): Promise<string[]> {
  const summaries = (await mailbox.list()).map(({ summary }) => summary);
  return summaries.flatMap(({ feature_id, outcome, halt }) =>
    halt || outcome === 'ready' || outcome === 'merged' ? [] : feature_id,
  );
}
