import { setTimeout as sleep } from 'node:timers/promises';
import { defaultPayloadConverter, isGrpcServiceError } from '@temporalio/client';
import type { Bulletin } from '../protocol.ts';
import type { Link } from '../temporal.ts';

/** A place in a workflow's history. */
export interface Cursor {
  workflowId: string;
  runId: string;
  /** Events up to this one are old news. */
  after: number;
}

export type News = { bulletin: Bulletin } | { failure: string } | { unreachable: true };

/** The gRPC codes of a server that is down or busy: CANCELLED, UNKNOWN, DEADLINE_EXCEEDED, RESOURCE_EXHAUSTED, INTERNAL, UNAVAILABLE. */
const PASSING = [1, 2, 4, 8, 13, 14];

/** Each bulletin of a workflow as it is posted, until the workflow ends or `signal` aborts. It outlasts a restart of the server. */
export async function* newsOf({ client }: Link, cursor: Cursor, signal: AbortSignal): AsyncGenerator<News> {
  let { workflowId, runId, after } = cursor;
  let nextPageToken: Uint8Array | undefined;
  const { namespace } = client.options;
  while (!signal.aborted) {
    const request = { namespace, execution: { workflowId, runId }, waitNewEvent: true, nextPageToken };
    const page = await client
      .withAbortSignal(signal, () => client.workflowService.getWorkflowExecutionHistory(request))
      .catch((error) => (isGrpcServiceError(error) && PASSING.includes(error.code) ? null : Promise.reject(error)));
    if (signal.aborted) return;
    if (!page) {
      yield { unreachable: true };
      await sleep(1000);
      continue;
    }

    const events = page.history?.events ?? [];
    for (const event of events) {
      const posted = event.workflowPropertiesModifiedEventAttributes?.upsertedMemo?.fields?.bulletin;
      if (posted && Number(event.eventId) > after) yield { bulletin: defaultPayloadConverter.fromPayload(posted) };
      const failure = event.workflowExecutionFailedEventAttributes?.failure;
      if (failure) yield { failure: failure.cause?.message ?? failure.message ?? '' };
    }
    const nextRun = events.at(-1)?.workflowExecutionContinuedAsNewEventAttributes?.newExecutionRunId;
    if (nextRun) [runId, after, nextPageToken] = [nextRun, 0, undefined];
    else if (page.nextPageToken.length > 0) nextPageToken = page.nextPageToken;
    else return;
  }
}
