import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Builds the CLI that the tests run, and gives all of them one temp folder that is removed afterwards. */
export default function setup() {
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'surety-')));
  process.env.TMPDIR = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
