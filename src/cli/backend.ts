import { Option } from 'commander';
import type { Backend } from '../fleet/client/backend.ts';

export interface Temporal {
  temporal?: string;
}

export const temporalOption = (): Option =>
  new Option('--temporal <host:port>', 'use the fleet on this Temporal server').env('SURETY_TEMPORAL');

/** Runs an operation against the fleet that `--temporal` names or that has `feature`, and otherwise on this machine. */
export async function withBackend<Result>(
  { temporal, feature }: Temporal & { feature?: string },
  work: (backend: Backend) => Promise<Result>,
): Promise<Result> {
  if (!temporal && feature === undefined) return work({});
  const { repo, cwd } = await (await import('../runtime/operations/place.ts')).enter({});
  const address = temporal || (await import('../fleet/address.ts')).fleetOf(repo, cwd, feature as string);
  if (!address) return work({});
  const { withTemporal } = await import('../fleet/packages.ts');
  return (await withTemporal(() => import('../fleet/client/backend.ts'))).withFleet(repo, address, work);
}
