import { ActivityCancellationType, proxyActivities, proxyLocalActivities } from '@temporalio/workflow';
import type { Activities } from '../protocol.ts';

/** About ten minutes in all, which rides out a restart of the git host. */
const retry = { maximumAttempts: 15, initialInterval: '1s', maximumInterval: '1m' } as const;

/** Work that waits for a worker with a free slot. */
export const queued = proxyActivities<Activities>({
  // The limits in surety.yaml end a stage. Temporal has only to notice a dead worker, even two in a row, within 30 s.
  startToCloseTimeout: '7d',
  heartbeatTimeout: '12s',
  cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  retry,
});

/** Bookkeeping, which must not queue behind hour-long stages. */
export const atOnce = proxyLocalActivities<Activities>({ startToCloseTimeout: '5m', retry });
