import { WorkflowExecutionAlreadyStartedError } from '@temporalio/client';
import { branchOf } from '../../core/cycle/branch.ts';
import { evolve } from '../../core/cycle/evolve.ts';
import { summarise } from '../../core/cycle/summary.ts';
import { SuretyError } from '../../core/errors.ts';
import { branchTips } from '../../git/branches.ts';
import { git } from '../../git/git.ts';
import { isAncestor } from '../../git/objects.ts';
import type { Launch } from '../../runtime/cycle/launch.ts';
import { whileLeased } from '../../runtime/cycle/leased.ts';
import { openingEvent } from '../../runtime/cycle/opening.ts';
import type { Batch } from '../../runtime/cycle/run-locally.ts';
import { slots } from '../../runtime/cycle/slots.ts';
import { artifactsOf } from '../../store/feature-folder.ts';
import { type FeatureRecord, readRecords, reviseRecord, type Stored } from '../origin/records.ts';
import { type Bulletin, comparePositions, featureWorkflowId, type Snapshot } from '../protocol.ts';
import { readStandings, type Standing } from '../standings.ts';
import { handleOf, type Link, runningWorkflow, unlessGone } from '../temporal.ts';
import type { Cursor } from './bulletins.ts';
import { fleetTip, followBranch, mirror } from './mirror.ts';

const PUSHES_AT_ONCE = 4;

interface Opened {
  seen: Stored | null;
  record: FeatureRecord;
}

/** Starts a workflow for each feature that has work and no workflow. Returns where to follow each that is under way. */
export async function submit(link: Link, batch: Batch): Promise<Map<string, Cursor>> {
  const { repo } = link;
  const launches = new Map(batch.launches.map((launch) => [launch.inputs.feature_id, launch]));
  const standings = await readStandings(link, '', ({ feature_id }) => launches.has(feature_id));
  await mirror(repo, standings);
  const tips = await branchTips(repo, branchOf(''));

  const opened = new Map<string, Opened>();
  for (const [id, launch] of launches) {
    const standing = standings.find(({ feature_id }) => feature_id === id);
    if (standing?.driven) continue;
    const local = tips.get(branchOf(id)) ?? null;
    // A run on this machine may have the branch.
    const opening = await whileLeased(repo.root, id, () => open(link, batch, launch, standing, local));
    if (opening) opened.set(id, opening);
  }
  if (opened.size > 0) await mentionUnpushed(link, batch);

  // A feature starts after those that it depends on, or it would find them missing and go ahead.
  const pushes = slots(PUSHES_AT_ONCE);
  const begun = new Map<string, Promise<Cursor | null>>();
  async function begin(id: string): Promise<Cursor | null> {
    await Promise.all(
      launches
        .get(id)
        ?.depends_on.filter((other) => launches.has(other))
        .map(once) ?? [],
    );
    await pushes.take();
    try {
      const opening = opened.get(id);
      return (opening && (await start(link, batch, opening))) ?? (await join(link, batch, id));
    } finally {
      pushes.give();
    }
  }
  const once = (id: string) => begun.get(id) ?? begun.set(id, begin(id)).get(id);
  const cursors = await Promise.all([...launches.keys()].map(async (id) => [id, await once(id)] as const));
  return new Map(cursors.flatMap(([id, cursor]) => (cursor ? [[id, cursor]] : [])));
}

async function open(
  { repo }: Link,
  { checkedOut, catchUp }: Batch,
  launch: Launch,
  standing: Standing | undefined,
  local: string | null,
): Promise<Opened | null> {
  const id = launch.inputs.feature_id;
  const tip = standing ? await followBranch(repo, standing, local) : local;
  const theirs = standing && fleetTip(standing);
  if (tip && theirs && tip !== theirs && !(await isAncestor(repo, theirs, tip))) {
    throw new SuretyError('BRANCH_DIVERGED', `${branchOf(id)} has commits here, and others in the fleet.`, {
      next: `Merge ${theirs.slice(0, 12)} into it, or delete it here, and run the command again.`,
    });
  }

  const [seen = null] = standing ? await readRecords(repo, [standing]) : [];
  const before = seen?.record.state ?? null;
  const event = await openingEvent(repo, launch, { state: before, tip, checkedOut, catchUp, journalledCommands: [] });
  if (!event) return null;
  const record: FeatureRecord = {
    position: [(seen?.record.position[0] ?? 0) + 1, 0],
    state: evolve(before, { ...event, at: Date.now() }),
    bootstrap: artifactsOf(repo.root, id).put(launch.proposal.bootstrapManifest),
    trail: event.type === 'resumed' ? (seen?.record.trail ?? []) : [],
  };
  return { seen, record };
}

async function mentionUnpushed({ repo }: Link, { checkedOut, onNotice }: Batch): Promise<void> {
  const published = ['--not', '--remotes=origin', '--glob=refs/surety/features'];
  if (!(await git(repo.root, ['rev-list', '--max-count=1', checkedOut.commit, ...published]))) return;
  onNotice?.(`${checkedOut.branch ?? 'HEAD'} has commits that origin lacks. They go there with the features.`);
}

/** Null when somebody else has just started the feature. */
async function start(link: Link, { onUpdate }: Batch, { seen, record }: Opened): Promise<Cursor | null> {
  const { position, state } = record;
  const id = state.feature_id;
  // The workflow that wrote the last record may take a moment more to close.
  const closing = seen && seen.record.state.phase !== 'active' && (await runningWorkflow(link, id));
  if (closing) await unlessGone((await handleOf(link, id)).result().catch(() => {}));

  const standing = await reviseRecord(link.repo, id, seen, (current) =>
    !current || comparePositions(current.position, position) < 0 ? { record } : null,
  );
  if (standing !== record) return null;

  const fleet = await link.fleet();
  const workflowId = featureWorkflowId(fleet, id);
  const bulletin: Bulletin = { summary: summarise(state) };
  try {
    const { firstExecutionRunId } = await link.client.workflow.start('feature', {
      workflowId,
      taskQueue: await link.taskQueue(),
      args: [{ fleet, position, state } satisfies Snapshot],
      memo: { bulletin },
    });
    onUpdate?.(bulletin);
    return { workflowId, runId: firstExecutionRunId, after: 0 };
  } catch (error) {
    if (error instanceof WorkflowExecutionAlreadyStartedError) return null;
    throw error;
  }
}

async function join(link: Link, { onUpdate }: Batch, featureId: string): Promise<Cursor | null> {
  const workflow = await runningWorkflow(link, featureId);
  if (!workflow) return null;
  onUpdate?.({ summary: workflow.summary });
  return workflow.cursor;
}
