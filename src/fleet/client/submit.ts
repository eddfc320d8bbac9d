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
import { landedAt, recordMerged } from '../../runtime/merge/landed.ts';
import { artifactsOf } from '../../store/feature-folder.ts';
import { type FeatureRecord, listRefs, readRecords, type Stored } from '../origin/records.ts';
import { fetchFeatures } from '../origin/remote.ts';
import { reviseRecord } from '../origin/revise.ts';
import { type Bulletin, comparePositions, featureWorkflowId, type Snapshot } from '../protocol.ts';
import { readStandings, type Standing } from '../standings.ts';
import { handleOf, type Link, runningWorkflow, unlessGone } from '../temporal.ts';
import type { Cursor } from './bulletins.ts';
import { send } from './mailbox.ts';
import { fleetTip, followBranch, mirror } from './mirror.ts';

const PUSHES_AT_ONCE = 4;

interface Opened {
  seen: Stored | null;
  record: FeatureRecord;
}

export interface Submitted {
  /** Where to follow each feature that is under way. */
  cursors: Map<string, Cursor>;
  /** One feature's error is its own, unless every feature has one. */
  errors: Map<string, unknown>;
}

/** Starts a workflow for each feature that has work and no workflow. */
export async function submit(link: Link, batch: Batch): Promise<Submitted> {
  const { repo } = link;
  const launches = new Map(batch.launches.map((launch) => [launch.inputs.feature_id, launch]));
  const tips = await branchTips(repo, branchOf(''));
  const involved = new Set([...launches.keys(), ...batch.launches.flatMap(({ depends_on }) => depends_on)]);
  await noteMerges(link, involved, tips);
  const standings = await readStandings(link, '', ({ feature_id }) => launches.has(feature_id));
  await mirror(repo, standings);

  const opened = new Map<string, Opened>();
  const errors = new Map<string, unknown>();
  for (const [id, launch] of launches) {
    const standing = standings.find(({ feature_id }) => feature_id === id);
    if (standing?.driven) continue;
    const local = tips.get(branchOf(id)) ?? null;
    // A run on this machine may have the branch.
    const opening = await whileLeased(repo.root, id, () => open(link, batch, launch, standing, local)).catch(
      (error) => void errors.set(id, error),
    );
    if (opening) opened.set(id, opening);
  }
  if (errors.size > 0 && errors.size === launches.size) throw [...errors.values()][0];
  if (opened.size > 0) await mentionUnpushed(link, batch);

  // A feature starts after those that it depends on, or it would find them missing and go ahead.
  const pushes = slots(PUSHES_AT_ONCE);
  const begun = new Map<string, Promise<Cursor | null>>();
  async function begin(id: string): Promise<Cursor | null> {
    const dependencies = launches.get(id)?.depends_on ?? [];
    await Promise.all(dependencies.filter((other) => launches.has(other)).map(beginOnce));
    await pushes.take();
    try {
      const opening = opened.get(id);
      return (opening && (await start(link, batch, opening))) ?? (await attachTo(link, batch, id));
    } finally {
      pushes.give();
    }
  }
  const beginOnce = (id: string) => begun.get(id) ?? begun.set(id, begin(id)).get(id);
  const cursors = await Promise.all([...launches.keys()].map(async (id) => [id, await beginOnce(id)] as const));
  return { cursors: new Map(cursors.flatMap(([id, cursor]) => (cursor ? [[id, cursor]] : []))), errors };
}

/** Only a person's clone has the base, and so can tell the fleet what was merged without Surety. */
async function noteMerges(link: Link, featureIds: Set<string>, tips: Map<string, string>): Promise<void> {
  const { repo } = link;
  await fetchFeatures(repo);
  const known = (await listRefs(repo)).filter(({ feature_id }) => featureIds.has(feature_id));
  for (const { feature_id, branch, record } of await readRecords(repo, known)) {
    const { state } = record;
    // A branch with a person's new commits has more to deliver.
    const local = tips.get(state.branch);
    const tip = local && !(await isAncestor(repo, local, state.head_sha)) ? local : branch;
    const landed = state.phase === 'finished' && (await landedAt(repo, state, tip));
    if (landed) await send(link, feature_id, recordMerged(repo, feature_id, landed));
  }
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

async function attachTo(link: Link, { onUpdate }: Batch, featureId: string): Promise<Cursor | null> {
  const workflow = await runningWorkflow(link, featureId);
  if (!workflow) return null;
  onUpdate?.({ summary: workflow.summary });
  return workflow.cursor;
}
