import { EventEmitter, setMaxListeners } from 'node:events';
import { findSandbox } from '../../checks/sandbox/sandbox.ts';
import { branchOf } from '../../core/cycle/branch.ts';
import type { FeatureReport } from '../../core/cycle/feature-report.ts';
import { summarise } from '../../core/cycle/summary.ts';
import type { Head } from '../../git/base.ts';
import { branchTips } from '../../git/branches.ts';
import type { Repository } from '../../git/repository.ts';
import { type Database, isCorruption } from '../../process/sqlite.ts';
import { endOrphan } from '../../process/supervise.ts';
import { eventLog } from '../../store/event-log.ts';
import { openHistory, setHistoryAside } from '../../store/history.ts';
import { dropLease, takeLeases } from '../../store/leases.ts';
import { readOrigin, updateOrigin } from '../../store/origin.ts';
import { describeFeature } from '../feature-report.ts';
import { landedAt, recordMerged } from '../merge/landed.ts';
import { pidFileOf } from '../steps/context.ts';
import { type Driver, drive } from './drive.ts';
import type { Launch } from './launch.ts';
import { openingEvent } from './opening.ts';
import { peersOf } from './peers.ts';
import { slots } from './slots.ts';
import { storedState } from './stored-state.ts';
import { unstartedReport } from './unstarted.ts';

export type RunWatch = Pick<Driver, 'signal' | 'onUpdate' | 'onNotice'>;

export interface Batch extends RunWatch {
  launches: Launch[];
  checkedOut: Head;
  catchUp: boolean;
}

const idOf = ({ inputs }: Launch) => inputs.feature_id;

/** Drives features on this machine, several at a time. One that another process is driving is left to it. */
export async function runLocally(repo: Repository, batch: Batch): Promise<FeatureReport[]> {
  // Tried out now, beside the first agent, so that the first check need not wait for it.
  if (batch.launches.some(({ inputs }) => inputs.config.sandbox !== 'off')) void findSandbox();
  try {
    return await runOnHistory(repo, batch);
  } catch (error) {
    if (!isCorruption(error)) throw error;
    // The branches hold the work, and a new cycle can judge it.
    const keptAt = setHistoryAside(repo.root);
    batch.onNotice?.(`The history was damaged, and is kept at ${keptAt}.`);
    return runOnHistory(repo, batch);
  }
}

async function runOnHistory(repo: Repository, batch: Batch): Promise<FeatureReport[]> {
  const database = openHistory(repo.root);
  try {
    const holders = takeLeases(database, batch.launches.map(idOf));
    const own = batch.launches.filter((launch) => !holders.has(idOf(launch)));
    const reports = await driveAll(repo, database, { ...batch, launches: own });
    const log = eventLog(database);
    return batch.launches.map((launch) => {
      const feature_id = idOf(launch);
      const report = reports.get(feature_id);
      if (report) return report;
      batch.onNotice?.(`${feature_id} is left to another Surety process (${holders.get(feature_id)?.pid}).`);
      const state = log.latest(feature_id);
      return state
        ? describeFeature(repo.root, summarise(state), state)
        : unstartedReport({ feature_id, spec_path: launch.inputs.location.path });
    });
  } finally {
    database.close();
  }
}

/** One feature's error is its own, unless every feature has one or the history itself is at fault. */
async function driveAll(repo: Repository, database: Database, batch: Batch): Promise<Map<string, FeatureReport>> {
  const { launches, signal, onUpdate, onNotice } = batch;
  const log = eventLog(database);
  const reports = new Map<string, FeatureReport>();
  const errors: unknown[] = [];
  const bell = new EventEmitter();
  setMaxListeners(0, bell, ...(signal ? [signal] : []));

  /** Lets go of a feature that has gone as far as it can, so that it can be merged while the others run. */
  async function attend(launch: Launch, work: () => Promise<void>): Promise<void> {
    const feature_id = idOf(launch);
    try {
      await work();
      const state = log.latest(feature_id);
      if (!state || state.phase === 'active') return;
      reports.set(feature_id, describeFeature(repo.root, summarise(state), state));
    } catch (error) {
      errors.push(error);
      reports.set(feature_id, unstartedReport({ feature_id, spec_path: launch.inputs.location.path }, error));
    }
    dropLease(database, feature_id);
    bell.emit('finished');
  }

  const shared = { repo, database, log, signal, onUpdate, onNotice };
  const open = () => launches.filter((launch) => !reports.has(idOf(launch)));
  try {
    for (const launch of launches) noteRun(repo, launch, batch.checkedOut);
    await Promise.all(launches.map((launch) => endOrphan(pidFileOf(repo, idOf(launch)))));
    const tips = await branchTips(repo, branchOf(''));
    for (const launch of launches) {
      await attend(launch, () => begin(shared, batch, launch, tips.get(branchOf(idOf(launch))) ?? null));
    }
    const peers = await peersOf(repo, database, open());
    const driver = { ...shared, bell, peers, slots: slots(launches[0]?.inputs.config.limits.parallel ?? 1) };
    const endings = await Promise.allSettled(open().map((each) => attend(each, () => drive(driver, idOf(each)))));
    for (const ending of endings) if (ending.status === 'rejected') throw ending.reason;
  } finally {
    for (const launch of open()) dropLease(database, idOf(launch));
  }
  const fatal = errors.find(isCorruption) ?? (errors.length === launches.length ? errors[0] : undefined);
  if (fatal) throw fatal;
  return reports;
}

/** Before anything slow, so that `resume` knows the whole batch however early the crash. */
function noteRun(repo: Repository, { inputs, invocation }: Launch, { branch }: Head): void {
  const { feature_id, location } = inputs;
  if (readOrigin(repo.root, feature_id)?.run) return;
  const base_ref = branch === branchOf(feature_id) ? null : branch;
  updateOrigin(repo.root, feature_id, { spec_path: location.path, run: { base_ref, invocation } });
}

async function begin(
  { repo, database, log }: Pick<Driver, 'repo' | 'database' | 'log'>,
  { checkedOut, catchUp, onNotice, onUpdate }: Batch,
  launch: Launch,
  tip: string | null,
): Promise<void> {
  const id = idOf(launch);
  let { state, damage, journalledCommands } = storedState(repo.root, database, log, id);
  if (damage) onNotice?.(`${id}: ${damage} Its branch is kept, and planned and verified afresh.`);
  const landed = state?.phase === 'finished' && (await landedAt(repo, state, tip));
  if (landed) state = log.append(id, recordMerged(repo, id, landed));

  const standing = { state, damaged: damage !== undefined, journalledCommands, tip, checkedOut, catchUp };
  const event = await openingEvent(repo, launch, standing);
  if (!event) return;
  const opened = log.append(id, event);
  updateOrigin(repo.root, id, { began: true });
  onUpdate?.({ summary: summarise(opened) });
}
