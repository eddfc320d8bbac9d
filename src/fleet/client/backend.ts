import { isGrpcServiceError, ServiceError } from '@temporalio/client';
import type { Repository } from '../../git/repository.ts';
import type { WithMailbox } from '../../runtime/cycle/mailbox.ts';
import type { DriveOptions } from '../../runtime/operations/drive-batch.ts';
import { rememberFleet } from '../address.ts';
import { connect, temporalFailure } from '../temporal.ts';
import { fleetMailbox } from './mailbox.ts';
import { mirrorAll } from './mirror.ts';
import { runOnFleet } from './run-on-fleet.ts';

/** Spread into an operation's options, it aims the operation at the fleet. An empty one leaves it on this machine. */
export type Backend = WithMailbox & Pick<DriveOptions, 'driver'>;

/** Lends `work` a connection to the fleet, once this clone knows the fleet's features. */
export async function withFleet<Result>(
  repo: Repository,
  address: string,
  work: (backend: Backend) => Promise<Result>,
) {
  const link = await connect(repo, address);
  try {
    await mirrorAll(repo);
    rememberFleet(repo, address);
    return await work({ mailbox: () => fleetMailbox(link), driver: (_, batch) => runOnFleet(link, batch) });
  } catch (error) {
    throw error instanceof ServiceError || isGrpcServiceError(error) ? temporalFailure(address, error) : error;
  } finally {
    await link.client.connection.close();
  }
}
