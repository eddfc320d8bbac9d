import { createHash } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { RunResult } from '../../core/proof/check-outcome.ts';
import type { Repository } from '../../git/repository.ts';
import { readRecord, writeAtomically } from '../../store/files.ts';

/** What no key can cover, such as a tool's upgrade or a service's state, has a day to go stale in. */
const LIFETIME_MS = 24 * 3_600_000;
const FORMAT = 1;

/** Results of runs, by everything that went into them. */
export function openCache({ stateDir }: Repository) {
  const folder = join(stateDir, 'results');
  const fileOf = (inputs: unknown) =>
    join(
      folder,
      `${createHash('sha256')
        .update(JSON.stringify([FORMAT, inputs]))
        .digest('hex')}.json`,
    );
  const isStale = (file: string) =>
    Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > LIFETIME_MS;
  let swept = false;

  return {
    get(inputs: unknown): RunResult | null {
      const file = fileOf(inputs);
      return isStale(file) ? null : readRecord<RunResult>(file, 'ended');
    },
    put(inputs: unknown, result: RunResult): void {
      if (!swept && existsSync(folder)) {
        for (const file of readdirSync(folder).map((name) => join(folder, name)))
          if (isStale(file)) rmSync(file, { force: true });
      }
      swept = true;
      writeAtomically(fileOf(inputs), JSON.stringify(result));
    },
  };
}
