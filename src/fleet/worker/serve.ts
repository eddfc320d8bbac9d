import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DefaultLogger, makeTelemetryFilterString, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { parseConfig } from '../../core/config/config.ts';
import { messageOf } from '../../core/errors.ts';
import { enter, type Place } from '../../runtime/operations/place.ts';
import { readConfig } from '../../runtime/rules.ts';
import { ensureSuretyFolder } from '../../store/feature-folder.ts';
import { fetchFeatures } from '../origin/remote.ts';
import { connect, settingsFor, temporalFailure } from '../temporal.ts';
import { activitiesOf, HEARTBEAT_MS } from './activities.ts';
import { sweep } from './worktrees.ts';

export interface WorkerOptions extends Place {
  address: string;
  /** Stages at once. The default is `limits.parallel` in this clone. */
  parallel?: number;
  /** Ends the worker. Its stages go to others, with their unfinished work. */
  signal: AbortSignal;
  onNotice: (line: string) => void;
}

const SWEEP_MS = 600_000;

/** Takes stages from the fleet until it is told to end. */
export async function serve({ address, signal, onNotice, ...options }: WorkerOptions) {
  const { repo: clone } = await enter(options);
  // A person may use this clone too, and their worktrees are not the worker's to discard.
  const repo = { ...clone, stateDir: join(clone.stateDir, 'worker') };
  const parallel = options.parallel ?? (readConfig(repo) ?? parseConfig('')).limits.parallel;
  const { namespace, options: connectionOptions } = settingsFor(address);
  const link = await connect(repo, address);
  // Agents inherit the environment, and must not be able to steer the fleet.
  for (const name of Object.keys(process.env)) if (name.startsWith('TEMPORAL_')) delete process.env[name];

  Runtime.install({
    shutdownSignals: [],
    logger: new DefaultLogger('ERROR', ({ message }) => onNotice(`Temporal: ${message}`)),
    telemetryOptions: {
      logging: { filter: makeTelemetryFilterString({ core: 'ERROR', other: 'ERROR' }), forward: {} },
    },
  });
  const connection = await NativeConnection.connect(connectionOptions).catch((error) =>
    Promise.reject(temporalFailure(address, error)),
  );
  const sweeper = setInterval(() => sweep(repo).catch((error) => onNotice(messageOf(error))), SWEEP_MS);
  try {
    await fetchFeatures(repo, []);
    await link.fleet();
    const taskQueue = await link.taskQueue();
    ensureSuretyFolder(repo.root);
    await sweep(repo);
    const worker = await Worker.create({
      connection,
      namespace,
      taskQueue,
      workflowsPath: fileURLToPath(new URL('workflows.js', import.meta.url)),
      activities: activitiesOf(link, onNotice),
      maxConcurrentActivityTaskExecutions: parallel,
      // A stop reaches a stage with the answer to a heartbeat.
      maxHeartbeatThrottleInterval: HEARTBEAT_MS,
      stickyQueueScheduleToStartTimeout: '3s',
    });
    onNotice(`Taking stages from ${taskQueue} in ${namespace} at ${address}, ${parallel} at a time.`);
    if (!signal.aborted) {
      signal.addEventListener('abort', () => worker.shutdown());
      await worker.run().catch((error) => Promise.reject(temporalFailure(address, error)));
    }
    return { namespace, task_queue: taskQueue };
  } finally {
    clearInterval(sweeper);
    await Promise.allSettled([connection.close(), link.client.connection.close()]);
  }
}
