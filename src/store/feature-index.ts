import { isUnderWay } from '../core/cycle/outcome.ts';
import type { Summary } from '../core/cycle/summary.ts';
import type { Peer } from '../core/cycle/turns.ts';
import type { Database } from '../process/sqlite.ts';
import { drivenFeatures } from './leases.ts';

/** A feature that was under way, and that no live process drives, was interrupted. */
function asItStands<Row extends Pick<Summary, 'feature_id' | 'outcome'>>(row: Row, driven: Set<string>): Row {
  const abandoned = isUnderWay(row) && !driven.has(row.feature_id);
  return abandoned ? { ...row, outcome: 'interrupted' } : row;
}

export function readSummaries(database: Database, featureId?: string): Summary[] {
  // One row of JSON crosses from SQLite much faster than a thousand rows.
  const query = `SELECT '[' || coalesce(group_concat(summary), '') || ']' AS list
    FROM (SELECT summary FROM features WHERE feature_id = coalesce(?, feature_id) ORDER BY feature_id)`;
  // Leases are read on both sides, so that a feature which starts or ends in between is not taken for abandoned.
  const before = drivenFeatures(database);
  const [{ list }] = database.prepare(query).all([featureId ?? null]) as [{ list: string }];
  const driven = new Set([...before, ...drivenFeatures(database)]);
  return (JSON.parse(list) as Summary[]).map((summary) => asItStands(summary, driven));
}

/** A merged feature stands for the commit in which it landed, and one that is only just being started for itself. */
export function readPeers(database: Database): Peer[] {
  const query = `SELECT feature_id, claims, summary ->> 'outcome' AS outcome, summary ->> 'base_ref' AS base_ref,
      iif(summary ->> 'outcome' = 'merged',
        (SELECT payload ->> 'commit' FROM events WHERE feature_id = features.feature_id AND type = 'merged' ORDER BY seq DESC),
        summary ->> 'head_sha') AS head_sha
    FROM features`;
  const driven = drivenFeatures(database);
  const rows = database.prepare(query).all() as (Omit<Peer, 'claims'> & { claims: string })[];
  const indexed = new Set(rows.map(({ feature_id }) => feature_id));
  const starting = [...driven].filter((id) => !indexed.has(id));
  return [
    ...rows.map((row) => asItStands({ ...row, claims: JSON.parse(row.claims) }, driven)),
    ...starting.map((feature_id): Peer => ({ feature_id, outcome: 'queued', head_sha: '', claims: [] })),
  ];
}
