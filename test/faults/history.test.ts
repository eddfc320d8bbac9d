import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHistory } from '../../src/store/history.ts';
import { leaseHolder, takeLeases } from '../../src/store/leases.ts';
import { MIGRATIONS, migrate } from '../../src/store/migrations.ts';
import { createScenario, SPEC } from '../support/scenario.ts';

const newHistory = () => openHistory(mkdtempSync(join(tmpdir(), 'history-')));
const EVENT = `INSERT INTO events VALUES ('a', 1, 'started', '{}')`;

test('each migration runs once, in order, and keeps the rows', () => {
  const database = newHistory();
  database.exec(EVENT);
  const later = [...MIGRATIONS, 'ALTER TABLE events ADD one DEFAULT 1', 'ALTER TABLE events RENAME one TO two'];
  migrate(database, 'history.db', later);
  migrate(database, 'history.db', later);
  expect(database.prepare('SELECT feature_id, two FROM events').all()).toEqual([{ feature_id: 'a', two: 1 }]);
});

test('a migration that fails leaves the database as it was', () => {
  const database = newHistory();
  expect(() => migrate(database, 'history.db', [...MIGRATIONS, 'DROP TABLE leases', 'NONSENSE'])).toThrow('syntax');
  expect(database.prepare('SELECT * FROM leases').all()).toEqual([]);
  expect(database.prepare('PRAGMA user_version').all()).toEqual([{ user_version: MIGRATIONS.length }]);
});

test.each([
  'DELETE FROM events',
  'UPDATE events SET seq = 2',
  'DELETE FROM cycle_execution_plans',
  'UPDATE cycle_execution_plans SET revision = 2',
])('%s is refused', (statement) => {
  const database = newHistory();
  database.exec(`${EVENT}; INSERT INTO cycle_execution_plans VALUES (1, '', '', '', '', '', 1, '', '', '', '', 1, '')`);
  expect(() => database.exec(statement)).toThrow('append-only');
});

test("a lease holds against everyone while its process lives, and not once the process's id is reused", () => {
  const database = newHistory();
  expect(takeLeases(database, ['a']).size).toBe(0);
  expect([...takeLeases(database, ['a', 'b']).keys()]).toEqual(['a']);
  database.exec(`UPDATE leases SET started = 'earlier'`);
  expect(leaseHolder(database, 'a')).toBeNull();
});

test('a history from a newer Surety is refused, and not replaced', async () => {
  const project = createScenario();
  const database = openHistory(project.root);
  database.exec('PRAGMA user_version = 99');
  for (const args of [['run', SPEC], ['status']]) {
    expect(await project.json(...args)).toMatchObject({ status: 2, error: { code: 'HISTORY_TOO_NEW' } });
  }
  expect(database.prepare('PRAGMA user_version').all()).toEqual([{ user_version: 99 }]);
});
