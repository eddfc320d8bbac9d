import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Builds the CLI that the tests run, and gives all of them one temp folder that is removed afterwards. */
export default function setup() {
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'surety-')));
  process.env.TMPDIR = folder;
  // This can take many seconds. If it blocked, Vitest would not see its last worker end, and would report a timeout.
  return () => rm(folder, { recursive: true, force: true, maxRetries: 3 });
}
