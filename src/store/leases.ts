import { identify, isAlive, type ProcessIdentity } from '../process/identity.ts';
import type { Database } from '../process/sqlite.ts';
import { inTransaction } from './migrations.ts';

/** The live process that drives a feature. A lease ends with its holder, so there is never one to wait out. */
export function leaseHolder(database: Database, featureId: string): ProcessIdentity | null {
  const [holder] = database
    .prepare('SELECT pid, started FROM leases WHERE feature_id = ?')
    .all(featureId) as ProcessIdentity[];
  return holder && isAlive(holder) ? holder : null;
}

/** Takes the lease and returns null, or returns whoever holds it. */
export function takeLease(database: Database, featureId: string): ProcessIdentity | null {
  return inTransaction(database, () => {
    const holder = leaseHolder(database, featureId);
    if (holder) return holder;
    database
      .prepare('INSERT OR REPLACE INTO leases VALUES (?, ?, ?)')
      .run(featureId, process.pid, identify(process.pid)?.started);
    return null;
  });
}

export function dropLease(database: Database, featureId: string): void {
  database.prepare('DELETE FROM leases WHERE feature_id = ? AND pid = ?').run(featureId, process.pid);
}

export function drivenFeatures(database: Database): Set<string> {
  const leases = database.prepare('SELECT feature_id, pid, started FROM leases').all() as (ProcessIdentity & {
    feature_id: string;
  })[];
  return new Set(leases.filter(isAlive).map(({ feature_id }) => feature_id));
}
