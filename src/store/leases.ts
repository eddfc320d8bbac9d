import { identify, isAlive, type ProcessIdentity } from '../process/identity.ts';
import type { Database } from '../process/sqlite.ts';
import { inTransaction } from '../process/sqlite.ts';

/** The live process that drives a feature. A lease ends with its holder, so there is never one to wait out. */
export function leaseHolder(database: Database, featureId: string): ProcessIdentity | null {
  const [holder] = database
    .prepare('SELECT pid, started FROM leases WHERE feature_id = ?')
    .all(featureId) as ProcessIdentity[];
  return holder && isAlive(holder) ? holder : null;
}

/** Takes every lease that is free, and returns who holds the others. */
export function takeLeases(database: Database, featureIds: string[]): Map<string, ProcessIdentity> {
  const take = database.prepare('INSERT OR REPLACE INTO leases VALUES (?, ?, ?)');
  const started = identify(process.pid)?.started;
  return inTransaction(database, () => {
    const holders = new Map<string, ProcessIdentity>();
    for (const id of featureIds) {
      const holder = leaseHolder(database, id);
      if (holder) holders.set(id, holder);
      else take.run(id, process.pid, started);
    }
    return holders;
  });
}

export function dropLease(database: Database, featureId: string): void {
  database.prepare('DELETE FROM leases WHERE feature_id = ? AND pid = ?').run(featureId, process.pid);
}

export function drivenFeatures(database: Database): Set<string> {
  const query = 'SELECT pid, started, json_group_array(feature_id) AS ids FROM leases GROUP BY pid, started';
  const holders = database.prepare(query).all() as (ProcessIdentity & { ids: string })[];
  return new Set(holders.filter(isAlive).flatMap(({ ids }): string[] => JSON.parse(ids)));
}
