import { EventEmitter, setMaxListeners } from 'node:events';
import { branchOf } from '../../core/cycle/branch.ts';
import type { FeatureReport } from '../../core/cycle/feature-report.ts';
import { summarise } from '../../core/cycle/summary.ts';
import { SuretyError } from '../../core/errors.ts';
import type { Head } from '../../git/base.ts';
import { branchTips } from '../../git/branches.ts';
import type { Repository } from '../../git/repository.ts';
import { eventLog } from '../../store/event-log.ts';
import { readPeers } from '../../store/feature-index.ts';
import { openOrReplaceHistory } from '../../store/history.ts';
import { dropLease, takeLease } from '../../store/leases.ts';
import { describeFeature } from '../feature-report.ts';
import { type Driver, drive } from './drive.ts';
import type { Launch } from './launch.ts';
import { openingEvent } from './opening.ts';
import { slots } from './slots.ts';
import { storedState } from './stored-state.ts';

export interface RunWatch extends Pick<Driver, 'signal' | 'onUpdate'> {
  /** Something that a person should know, outside any one step. */
  onNotice?: (message: string) => void;
}

export interface Batch extends RunWatch {
  launches: Launch[];
  checkedOut: Head;
  catchUp: boolean;
}

/** Drives features on this machine, several at a time. One that another process is driving is left to it. */
export async function runLocally(repo: Repository, batch: Batch): Promise<FeatureReport[]> {
  const { launches, checkedOut, catchUp, signal, onUpdate, onNotice } = batch;
  const database = openOrReplaceHistory(repo.root, (keptAt) =>
    onNotice?.(`The history was damaged, and is kept at ${keptAt}.`),
  );
  const log = eventLog(database);
  const ids = launches.map(({ inputs }) => inputs.feature_id);
  const holders = new Map(ids.map((id) => [id, takeLease(database, id)]));
  try {
    const tips = await branchTips(repo, branchOf(''));
    const own = launches.filter(({ inputs }) => !holders.get(inputs.feature_id));
    for (const launch of own) {
      const id = launch.inputs.feature_id;
      const { damage, ...stored } = storedState(repo.root, database, log, id);
      if (damage) onNotice?.(`${id}: ${damage} Its branch is kept, and planned and verified afresh.`);
      const event = await openingEvent(repo, launch, {
        ...stored,
        tip: tips.get(branchOf(id)) ?? null,
        checkedOut,
        catchUp,
      });
      if (event) onUpdate?.({ summary: summarise(log.append(id, event)) });
    }

    const gone = readPeers(database).filter(
      ({ feature_id, outcome }) => outcome === 'ready' && !tips.has(branchOf(feature_id)),
    );
    const bell = new EventEmitter();
    setMaxListeners(0, bell, ...(signal ? [signal] : []));
    const parallel = launches[0]?.inputs.config.limits.parallel ?? 1;
    const driver = {
      repo,
      database,
      log,
      bell,
      signal,
      onUpdate,
      slots: slots(parallel),
      branchless: new Set(gone.map(({ feature_id }) => feature_id)),
    };
    const endings = await Promise.allSettled(
      own.map(({ inputs: { feature_id } }) => drive(driver, feature_id).finally(() => dropLease(database, feature_id))),
    );
    for (const ending of endings) if (ending.status === 'rejected') throw ending.reason;

    return ids.map((id) => {
      const [state, holder] = [log.latest(id), holders.get(id)];
      if (holder) onNotice?.(`${id} is being driven by another Surety process (${holder.pid}), and was left to it.`);
      if (state) return describeFeature(repo.root, summarise(state), state);
      throw new SuretyError('FEATURE_BUSY', `Another Surety process (${holder?.pid}) is starting ${id}.`, {
        next: 'surety status',
        blocked: true,
        retryable: true,
      });
    });
  } finally {
    for (const id of ids) if (!holders.get(id)) dropLease(database, id);
    database.close();
  }
}
