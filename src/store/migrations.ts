import { SuretyError } from '../core/errors.ts';
import type { Database } from '../process/sqlite.ts';
import { inTransaction } from '../process/sqlite.ts';

const appendOnly = (table: string) =>
  ['UPDATE', 'DELETE']
    .map(
      (verb) =>
        `CREATE TRIGGER ${table}_no_${verb} BEFORE ${verb} ON ${table} BEGIN SELECT RAISE(ABORT, '${table} is append-only'); END;`,
    )
    .join('\n');

/** Migration n takes a database from version n - 1 to n. A released one never changes. */
export const MIGRATIONS = [
  `
  CREATE TABLE events (
    feature_id TEXT NOT NULL,
    seq INTEGER NOT NULL,
    type TEXT NOT NULL,
    payload TEXT NOT NULL,
    PRIMARY KEY (feature_id, seq)
  );
  CREATE TABLE cycle_execution_plans (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    repo_id TEXT NOT NULL,
    task_id TEXT NOT NULL,
    change_request_id TEXT,
    cycle_id TEXT NOT NULL,
    plan_id TEXT NOT NULL,
    revision INTEGER NOT NULL,
    digest TEXT NOT NULL,
    head_sha TEXT,
    provenance TEXT NOT NULL,
    stop_reason TEXT,
    occurred_at INTEGER NOT NULL,
    payload TEXT NOT NULL
  );
  CREATE INDEX cycle_execution_plans_by_task ON cycle_execution_plans (task_id, sequence);
  CREATE TABLE features (feature_id TEXT PRIMARY KEY, summary TEXT NOT NULL, claims TEXT);
  CREATE TABLE leases (feature_id TEXT PRIMARY KEY, pid INTEGER NOT NULL, started TEXT NOT NULL);
  CREATE TABLE journal_events (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT,
    feature_id TEXT NOT NULL,
    cycle_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    role TEXT,
    attempt_id TEXT,
    executor TEXT,
    status TEXT,
    reason TEXT,
    command TEXT,
    duration_ms INTEGER,
    cost_usd REAL,
    tokens INTEGER,
    gaps INTEGER,
    occurred_at INTEGER NOT NULL
  );
  ${appendOnly('events')}
  ${appendOnly('cycle_execution_plans')}
  `,
];

export function migrate(database: Database, file: string, migrations = MIGRATIONS): void {
  const version = () => (database.prepare('PRAGMA user_version').get() as { user_version: number }).user_version;
  const found = version();
  if (found > migrations.length) {
    const message = `${file} has format ${found}, from a newer Surety. This one reads formats up to ${migrations.length}.`;
    throw new SuretyError('HISTORY_TOO_NEW', message, { next: 'Upgrade Surety. The file has not been changed.' });
  }
  if (found === migrations.length) return;
  switchToWal(database);
  inTransaction(database, () => {
    // Another process may have got here first.
    for (const migration of migrations.slice(version())) database.exec(migration);
    database.exec(`PRAGMA user_version = ${migrations.length}`);
  });
}

/** SQLite does not wait for a lock here, and of two processes that switch at once it fails one. */
function switchToWal(database: Database): void {
  for (;;) {
    try {
      database.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw error;
      inTransaction(database, () => {});
    }
  }
}
