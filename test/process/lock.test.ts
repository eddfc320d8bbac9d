import { mkdtempSync } from 'node:fs';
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
