import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tryLock } from '../../src/process/lock.ts';

test('a lock has one holder at a time', () => {
  const file = join(mkdtempSync(join(tmpdir(), 'lock-')), 'a.lock');
  const release = tryLock(file);
  expect(release).not.toBeNull();
  expect(tryLock(file)).toBeNull();
  release?.();
  expect(tryLock(file)).not.toBeNull();
});

test.each([
  ['text', 'garbage '.repeat(1000)],
  ['zeros', '\0'.repeat(4096)],
  ['half a database header', 'SQLite format 3\0\x10\0\x01\x01\0@  '],
])('a lock file that holds %s still has one holder at a time', (_, content) => {
  const file = join(mkdtempSync(join(tmpdir(), 'lock-')), 'a.lock');
  writeFileSync(file, content);
  const release = tryLock(file);
  expect(release).not.toBeNull();
  expect(tryLock(file)).toBeNull();
  release?.();
});
