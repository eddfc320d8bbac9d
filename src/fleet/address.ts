import { join } from 'node:path';
import type { Repository } from '../git/repository.ts';
import { featureIdFrom } from '../runtime/known-features.ts';
import { readRecord, writeJson } from '../store/files.ts';
import { readOrigin } from '../store/origin.ts';

// In the git folder, because credentials are sent to this address and no commit can put a file there.
const fileOf = (repo: Repository) => join(repo.commonDir, 'surety', 'fleet.json');

export const rememberFleet = (repo: Repository, address: string): void => writeJson(fileOf(repo), { address });

/** The fleet that has this feature, so that a next step such as `surety resume <id>` works as it is printed. */
export function fleetOf(repo: Repository, cwd: string, feature: string): string | undefined {
  const address = readRecord<{ address: string }>(fileOf(repo))?.address;
  if (!address) return undefined;
  try {
    return readOrigin(repo.root, featureIdFrom(repo, cwd, feature))?.run?.fleet ? address : undefined;
  } catch {
    // The operation says that the feature is unknown, if that matters to it.
    return undefined;
  }
}
