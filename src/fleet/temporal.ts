import { Client, Connection, WorkflowNotFoundError } from '@temporalio/client';
import { loadClientConnectConfig } from '@temporalio/envconfig';
import { messageOf, SuretyError } from '../core/errors.ts';
import type { Repository } from '../git/repository.ts';
import { fleetName } from './origin/remote.ts';
import { type Bulletin, featureWorkflowId } from './protocol.ts';

/** A clone, with its connection to Temporal. */
export interface Link {
  repo: Repository;
  address: string;
  client: Client;
  /** The repository's name in Temporal. Ask after a fetch: if origin has none, this gives it one. */
  fleet(): Promise<string>;
  taskQueue(): Promise<string>;
}

/** Namespace, TLS and API key, from temporal.toml and the TEMPORAL_ variables. */
export function settingsFor(address: string) {
  if (!/^(\[[\da-f:.]+\]|[\w.-]+):\d{1,5}$/i.test(address)) {
    throw new SuretyError('USAGE', `"${address}" is not the address of a Temporal server.`, {
      next: 'Give a host and a port, as in --temporal 127.0.0.1:7233',
    });
  }
  try {
    const { namespace = 'default', connectionOptions } = loadClientConnectConfig();
    return { namespace, options: { ...connectionOptions, address } };
  } catch (error) {
    throw new SuretyError('TEMPORAL_SETTINGS', `Temporal's settings cannot be read: ${messageOf(error)}`, {
      next: 'Check temporal.toml and the TEMPORAL_ variables.',
    });
  }
}

export function temporalFailure(address: string, error: unknown): SuretyError {
  const cause = error instanceof Error && error.cause ? error.cause : error;
  return new SuretyError('TEMPORAL_FAILED', `Temporal at ${address} cannot be used: ${messageOf(cause)}`, {
    next: 'Check that the server runs there, and check TEMPORAL_NAMESPACE, TEMPORAL_API_KEY and the TLS settings.',
    retryable: true,
  });
}

export async function connect(repo: Repository, address: string): Promise<Link> {
  const { namespace, options } = settingsFor(address);
  const connection = Connection.lazy({ ...options, connectTimeout: '5s' });
  try {
    await connection.ensureConnected();
    await connection.workflowService.describeNamespace({ namespace });
  } catch (error) {
    await connection.close();
    throw temporalFailure(address, error);
  }

  const chosenQueue = process.env.TEMPORAL_TASK_QUEUE;
  let name: Promise<string> | undefined;
  const fleet = () => (name ??= fleetName(repo));
  const taskQueue = async () => chosenQueue || `surety-${await fleet()}`;
  return { repo, address, client: new Client({ connection, namespace }), fleet, taskQueue };
}

export const handleOf = async ({ client, fleet }: Link, featureId: string) =>
  client.workflow.getHandle(featureWorkflowId(await fleet(), featureId));

/** Null in place of the error for a workflow that has ended or never was. */
export const unlessGone = <Value>(call: Promise<Value>): Promise<Value | null> =>
  call.catch((error) => (error instanceof WorkflowNotFoundError ? null : Promise.reject(error)));

/** PENDING_ACTIVITY_STATE_SCHEDULED */
const SCHEDULED = 1;

/** The workflow that drives a feature now, if one does. */
export async function runningWorkflow(link: Link, featureId: string) {
  const description = await unlessGone((await handleOf(link, featureId)).describe());
  if (description?.status.name !== 'RUNNING') return null;
  const { workflowId, runId, historyLength, memo, raw } = description;
  return {
    cursor: { workflowId, runId, after: historyLength },
    summary: (memo as { bulletin: Bulletin }).bulletin.summary,
    awaitsWorker: raw.pendingActivities?.some(({ state }) => state === SCHEDULED) ?? false,
  };
}
