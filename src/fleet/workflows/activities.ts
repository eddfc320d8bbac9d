import { ActivityCancellationType, proxyActivities, proxyLocalActivities } from '@temporalio/workflow';
import type { Activities } from '../protocol.ts';

const retry = { maximumAttempts: 15, initialInterval: '1s', maximumInterval: '2s' } as const;

/** Work that waits for a worker with a free slot. Features under way go before new ones, as they do locally. */
export const queued = (isFirstStep: boolean) =>
  proxyActivities<Activities>({
    // The limits in surety.yaml end a stage. Temporal has only to notice a dead worker, even two in a row, within 30 s.
    startToCloseTimeout: '7d',
    heartbeatTimeout: '12s',
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
    priority: { priorityKey: isFirstStep ? 4 : 3 },
    retry,
  });

/** Bookkeeping, which must not queue behind hour-long stages. */
export const atOnce = proxyLocalActivities<Activities>({ startToCloseTimeout: '5m', retry });
