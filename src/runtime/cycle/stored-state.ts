import type { FeatureState } from '../../core/cycle/state.ts';
import { SuretyError } from '../../core/errors.ts';
import { restoreExecutionPlan } from '../../core/execution/restore.ts';
import type { Database } from '../../process/sqlite.ts';
import type { EventLog } from '../../store/event-log.ts';
import { artifactsOf } from '../../store/feature-folder.ts';
import { readJournal } from '../../store/journal.ts';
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
