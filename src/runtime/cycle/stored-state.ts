import type { FeatureState } from '../../core/cycle/state.ts';
import { SuretyError } from '../../core/errors.ts';
import { restoreExecutionPlan } from '../../core/execution/restore.ts';
import { type Database, isCorruption } from '../../process/sqlite.ts';
import { type EventLog, eventLog } from '../../store/event-log.ts';
import { artifactsOf } from '../../store/feature-folder.ts';
import { readSummaries } from '../../store/feature-index.ts';
import { readHistory } from '../../store/history.ts';
import { readJournal } from '../../store/journal.ts';
import { readOrigin, updateOrigin } from '../../store/origin.ts';
import { readRevisions } from '../../store/revisions.ts';
import type { Standing } from './opening.ts';

/** A feature's state, if its events, its last plan revision and its artifacts are all whole. */
export function storedState(
  root: string,
  database: Database,
  log: EventLog,
  featureId: string,
): Pick<Standing, 'state' | 'journalledCommands'> & { damage?: string } {
  try {
    const state = log.latest(featureId);
    if (!state) return { state, journalledCommands: [] };
    const [revision] = readRevisions(database, featureId, 1);
    restoreExecutionPlan(revision ?? { payload: '', digest: '' }, [], { partial: true });
    const artifacts = artifactsOf(root, featureId);
    for (const id of artifactsIn(state)) artifacts.get(id);
    return { state, journalledCommands: [] };
  } catch (error) {
    if (!(error instanceof SuretyError)) throw error;
    const journal = readJournal(database, featureId);
    const last = journal.filter(({ cycle_id }) => cycle_id === journal.at(-1)?.cycle_id);
    return { state: null, journalledCommands: last.flatMap(({ command }) => command ?? []), damage: error.message };
  }
}

/** Writes a lost or damaged `origin.json` again from the history, where that is whole. */
export async function restoreOrigins(root: string): Promise<void> {
  await readHistory(root, (database) => {
    for (const { feature_id, spec_path, base_ref } of readSummaries(database)) {
      const origin = readOrigin(root, feature_id);
      if (origin?.run && origin.spec_path) continue;
      const invocation = eventLog(database).latest(feature_id)?.terms.invocation ?? {};
      updateOrigin(root, feature_id, { spec_path, run: { base_ref, invocation } });
    }
  }).catch((error) => {
    if (!isCorruption(error) && error.code !== 'STATE_CORRUPT') throw error;
  });
}

function artifactsIn(state: FeatureState): string[] {
  const { plan, audit, rejection, plan_change, questions, trouble, conflicts, review, proposals, answers } = state;
  const single = [
    plan?.artifact,
    audit?.artifact,
    rejection?.findings,
    plan_change,
    questions,
    trouble?.findings,
    conflicts,
  ];
  return [...single.flatMap((id) => id ?? []), ...Object.values(review.reports), ...proposals, ...answers];
}
