import { ApplicationFailure, Context } from '@temporalio/activity';
import { secretValues } from '../../checks/secrets.ts';
import { redact } from '../../core/redact.ts';
import { abridge } from '../../core/words.ts';
import { explainFailure } from '../../runtime/failure.ts';
import { type Activities, coordinatorId, MESSAGES, type Turns } from '../protocol.ts';
import type { Link } from '../temporal.ts';
import { surveyPeers } from './survey.ts';
import { keepState, takeStep } from './take-step.ts';

export const HEARTBEAT_MS = 2000;

export function activitiesOf(link: Link, say: (line: string) => void): Activities {
  const { repo, client } = link;

  /** Heartbeats while it works. Temporal stores a failure, so it gets the redacted message and nothing else. */
  async function attended<Result>(fleet: string, work: () => Promise<Result>): Promise<Result> {
    const activity = Context.current();
    const pulse = activity.info.isLocal ? undefined : setInterval(() => activity.heartbeat(), HEARTBEAT_MS);
    try {
      if (fleet === (await link.fleet())) return await work();
      throw ApplicationFailure.retryable(`${repo.root} is another repository. Give each its own TEMPORAL_TASK_QUEUE.`);
    } catch (error) {
      if (error instanceof ApplicationFailure) throw error;
      const message = abridge(redact(explainFailure(error).message, secretValues()), 1000);
      say(message);
      // Unlike a dead worker, a git host that is down is worth waiting for: about ten minutes in all.
      throw ApplicationFailure.create({ message, nextRetryDelay: Math.min(2 ** activity.info.attempt, 60) * 1000 });
    } finally {
      clearInterval(pulse);
    }
  }

  return {
    takeStep: (step, snapshot) => attended(snapshot.fleet, () => takeStep(repo, step, snapshot, say)),
    keepState: (snapshot) => attended(snapshot.fleet, () => keepState(repo, snapshot)),
    surveyPeers: (turns) => attended(turns.fleet, () => surveyPeers(link, turns)),
    requestTurn: (fleet, request) =>
      attended(fleet, async () => {
        await client.workflow.signalWithStart('coordinator', {
          workflowId: coordinatorId(fleet),
          taskQueue: await link.taskQueue(),
          args: [{ fleet, waiting: [], granted: [] } satisfies Turns],
          signal: MESSAGES.turnRequested,
          signalArgs: [request],
        });
      }),
  };
}
