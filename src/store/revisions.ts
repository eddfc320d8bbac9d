import type { Event } from '../core/cycle/events.ts';
import type { FeatureState } from '../core/cycle/state.ts';
import { projectExecutionPlan } from '../core/execution/projection.ts';
import type { Database } from '../process/sqlite.ts';

export interface Revision {
  cycle_id: string;
  plan_id: string;
  revision: number;
  digest: string;
  head_sha: string | null;
  provenance: 'initial' | 'observed' | 'recovered' | 'partial' | 'stopped';
  stop_reason: string | null;
  occurred_at: number;
  /** The canonical projection: metadata only. */
  payload: string;
}

function provenanceOf({ execution, halt }: FeatureState, event: Event): Revision['provenance'] {
  const partial = execution.plan_provenance === 'partial';
  if (event.type === 'started') return partial ? 'partial' : 'initial';
  if (event.type === 'resumed') return partial ? 'partial' : 'recovered';
  return event.type === 'finished' && halt ? 'stopped' : 'observed';
}

export function saveRevision(database: Database, before: FeatureState | null, state: FeatureState, event: Event): void {
  const plan = state.execution;
  const provenance = provenanceOf(state, event);
  if (plan.revision === before?.execution.revision && provenance === 'observed') return;
  const { payload, digest } = projectExecutionPlan(plan);
  const stopReason = provenance === 'stopped' ? (state.halt?.reason ?? null) : null;
  const pullRequest = state.publication && String(state.publication.number);
  database
    .prepare('INSERT INTO cycle_execution_plans VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)')
    .run(
      plan.repository,
      state.feature_id,
      pullRequest,
      state.cycle_id,
      plan.plan_id,
      plan.revision,
      digest,
      plan.head_sha,
      provenance,
      stopReason,
      state.now,
      payload,
    );
}

/** Oldest first; the newest `most` of them, or all. */
export function readRevisions(database: Database, featureId: string, most = -1): Revision[] {
  const query = `SELECT cycle_id, plan_id, revision, digest, head_sha, provenance, stop_reason, occurred_at, payload
    FROM cycle_execution_plans WHERE task_id = ? ORDER BY sequence DESC LIMIT ?`;
  return (database.prepare(query).all(featureId, most) as Revision[]).reverse();
}
