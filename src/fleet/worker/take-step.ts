import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApplicationFailure, Context } from '@temporalio/activity';
import { evolve } from '../../core/cycle/evolve.ts';
import type { Attempt, FinishStep } from '../../core/cycle/steps.ts';
import { SuretyError } from '../../core/errors.ts';
import type { Repository } from '../../git/repository.ts';
import { featureFile } from '../../runtime/feature-files.ts';
import { inputsOf, type StepContext } from '../../runtime/steps/context.ts';
import { perform } from '../../runtime/steps/perform.ts';
import { artifactsOf } from '../../store/feature-folder.ts';
import { type FeatureRecord, fetchRecord, type Stored, unpackArtifacts } from '../origin/records.ts';
import { type RecordRevision, reviseRecord } from '../origin/revise.ts';
import { comparePositions, type Snapshot, type StepResult } from '../protocol.ts';
import { discard, rest, startFrom, withFeature } from './worktrees.ts';

const PUSH_PAUSES_MS = [1000, 4000, 15_000];

/** Performs a step on this worker, with the commits and artifacts that origin has, and leaves its own there. */
export function takeStep(
  repo: Repository,
  step: Attempt | FinishStep,
  snapshot: Snapshot,
  say: (line: string) => void,
) {
  const { state, position } = snapshot;
  const { feature_id } = state;
  const activity = Context.current();
  const name = step.kind === 'agent' ? step.stage : step.kind;

  async function take(): Promise<StepResult> {
    const upstream = [...state.terms.depends_on, ...state.behind.flatMap((other) => other.feature_id ?? [])];
    const seen = await fetchRecord(repo, feature_id, upstream);
    // An earlier try may have pushed its result, and died before it could tell Temporal.
    if (!seen || !isOpen(seen.record, snapshot)) return resultIn(seen?.record, snapshot);
    say(`${feature_id}  ${name}`);
    await unpackArtifacts(repo, [{ refs: seen, value: state }]);

    const notices: string[] = [];
    const context: StepContext = {
      repo,
      artifacts: artifactsOf(repo.root, feature_id),
      signal: activity.cancellationSignal,
      onNotice: (line) => notices.push(line),
    };
    if (step.kind !== 'finish') {
      const isRetry = comparePositions(seen.record.position, position) === 0;
      await startFrom(repo, state, (isRetry && seen.record.checkpoint) || state.head_sha);
    } else if (inputsOf(state, context).config.notify) {
      // Whoever is notified will look for the branch.
      await writeIfOpen(repo, seen, snapshot, (record) => ({ record, withBranch: true }));
    }
    const event = await perform(step, state, context);

    const cut = activity.cancellationDetails;
    if (cut && !cut.cancelRequested) {
      const checkpoint = cut.workerShutdown && event.type === 'agent_ended' ? event.head_sha : undefined;
      if (checkpoint)
        await writeIfOpen(repo, seen, snapshot, (record) => ({
          record: { ...record, position, checkpoint, result: undefined },
        }));
      throw ApplicationFailure.retryable(`The worker gave up ${name}.`);
    }

    const result = { event, notices: notices.length > 0 ? context.artifacts.put(notices) : undefined };
    const after = evolve(state, { ...event, at: Date.now() });
    const place =
      step.kind === 'finish' ? [] : [`${name}: ${hostname()}:${featureFile(repo.root, feature_id, 'logs')}`];
    const standing = await writeIfOpen(repo, seen, snapshot, ({ bootstrap, trail }) => ({
      record: { position, state: after, bootstrap, trail: [...trail, ...place], result },
    }));
    if (standing?.result !== result) say(`${feature_id}  ${name} was done elsewhere meanwhile. This try is dropped.`);
    const isClean = standing?.result === result && after.phase === 'active' && !after.halt;
    await (isClean ? rest(repo, feature_id) : discard(repo, feature_id));
    return resultIn(standing, snapshot);
  }
  return withFeature(repo, feature_id, take, activity.cancellationSignal);
}

/** Records events that came after the last step. */
export async function keepState(repo: Repository, snapshot: Snapshot): Promise<void> {
  const { position, state } = snapshot;
  const seen = await fetchRecord(repo, state.feature_id);
  await writeIfOpen(repo, seen, snapshot, ({ bootstrap, trail }) => ({
    record: { position, state, bootstrap, trail },
  }));
}

/** Whether origin has neither a result for this position, nor anything later. */
function isOpen(record: FeatureRecord, { position }: Snapshot): boolean {
  const order = comparePositions(record.position, position);
  return order < 0 || (order === 0 && !record.result);
}

/** The fence: a write counts only if it swaps out a record for which its position is still open. */
async function writeIfOpen(
  repo: Repository,
  seen: Stored | null,
  snapshot: Snapshot,
  revise: (current: FeatureRecord) => RecordRevision,
): Promise<FeatureRecord | undefined> {
  const push = () =>
    reviseRecord(repo, snapshot.state.feature_id, seen, (current) =>
      current && isOpen(current, snapshot) ? revise(current) : null,
    );
  // Temporal's own retry would do the whole stage again.
  for (const pause of PUSH_PAUSES_MS) {
    try {
      return await push();
    } catch (error) {
      if (!(error instanceof SuretyError) || error.code !== 'ORIGIN_FAILED') throw error;
      await sleep(pause);
    }
  }
  return push();
}

function resultIn(record: FeatureRecord | undefined, { position, state }: Snapshot): StepResult {
  if (record?.result && comparePositions(record.position, position) === 0) return record.result;
  const cause = record ? 'has newer work on' : 'no longer has a record of';
  throw ApplicationFailure.nonRetryable(`origin ${cause} ${state.feature_id}.`);
}
