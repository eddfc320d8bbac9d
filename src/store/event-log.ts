import type { Event, Recorded } from '../core/cycle/events.ts';
import { evolve } from '../core/cycle/evolve.ts';
import type { FeatureState } from '../core/cycle/state.ts';
import { summarise } from '../core/cycle/summary.ts';
import { heldClaims } from '../core/cycle/turns.ts';
import { messageOf } from '../core/errors.ts';
import type { Database } from '../process/sqlite.ts';
import { inTransaction } from '../process/sqlite.ts';
import { journalEvent } from './journal.ts';
import { saveRevision } from './revisions.ts';
import { stateCorrupt } from './state-corrupt.ts';

/** Each feature's append-only log of events, and the state that they fold to. */
export interface EventLog {
  /** The state after all events so far, whichever process appended them. */
  latest(featureId: string): FeatureState | null;
  /** Appends an event with its plan revision and index row, in one transaction. `choose` runs inside it. */
  append(featureId: string, event: Event): FeatureState;
  appendChosen(featureId: string, choose: (state: FeatureState) => Event | null): FeatureState;
  /** Closes the log with a `cleaned` row. The feature then has no state until it is started again. */
  forget(featureId: string): void;
}

export function eventLog(database: Database): EventLog {
  const folded = new Map<string, { seq: number; state: FeatureState | null }>();
  const since = database.prepare(
    `SELECT seq, type, payload FROM events WHERE feature_id = ?1 AND seq > ?2
       AND seq >= (SELECT max(seq) FROM events WHERE feature_id = ?1 AND type IN ('started', 'cleaned')) ORDER BY seq`,
  );
  const insert = database.prepare(
    `INSERT INTO events SELECT ?1, coalesce(max(seq), 0) + 1, ?2, ?3 FROM events WHERE feature_id = ?1 RETURNING seq`,
  );
  const index = database.prepare('INSERT OR REPLACE INTO features VALUES (?, ?, ?)');

  function latest(featureId: string): FeatureState | null {
    let { seq, state } = folded.get(featureId) ?? { seq: 0, state: null };
    for (const row of since.all(featureId, seq) as { seq: number; type: string; payload: string }[]) {
      try {
        state = row.type === 'cleaned' ? null : evolve(state, JSON.parse(row.payload));
      } catch (error) {
        throw stateCorrupt(featureId, `Event ${row.seq} of ${featureId} cannot be read: ${messageOf(error)}`);
      }
      seq = row.seq;
    }
    folded.set(featureId, { seq, state });
    return state;
  }

  function write(featureId: string, before: FeatureState | null, event: Event) {
    const payload = JSON.stringify({ ...event, at: Date.now() });
    // Folding what was stored, and not the original, makes a replay give the same state.
    const recorded: Recorded = JSON.parse(payload);
    const state = evolve(before, recorded);
    const [{ seq }] = insert.all(featureId, event.type, payload) as [{ seq: number }];
    saveRevision(database, before, state, event);
    journalEvent(database, before, state, recorded);
    index.run(featureId, JSON.stringify(summarise(state)), JSON.stringify(heldClaims(state)));
    return { seq, state };
  }

  function remember(featureId: string, written: { seq: number; state: FeatureState }): FeatureState {
    folded.set(featureId, written);
    return written.state;
  }

  return {
    latest,
    forget(featureId) {
      inTransaction(database, () => {
        insert.all(featureId, 'cleaned', JSON.stringify({ type: 'cleaned', at: Date.now() }));
        database.prepare('DELETE FROM features WHERE feature_id = ?').run(featureId);
      });
    },
    append(featureId, event) {
      const written = inTransaction(database, () =>
        write(featureId, event.type === 'started' ? null : latest(featureId), event),
      );
      return remember(featureId, written);
    },
    appendChosen(featureId, choose) {
      const written = inTransaction(database, () => {
        const state = latest(featureId) as FeatureState;
        const event = choose(state);
        return event && write(featureId, state, event);
      });
      return written ? remember(featureId, written) : (latest(featureId) as FeatureState);
    },
  };
}
