import { setMaxListeners } from 'node:events';
import { branchOf } from '../../core/cycle/branch.ts';
import type { FeatureReport } from '../../core/cycle/feature-report.ts';
import { waitingWords } from '../../core/cycle/turns.ts';
import { SuretyError } from '../../core/errors.ts';
import { branchTips } from '../../git/branches.ts';
import type { Batch } from '../../runtime/cycle/run-locally.ts';
import { unstartedReport } from '../../runtime/cycle/unstarted.ts';
import { describeFeature } from '../../runtime/feature-report.ts';
import { artifactsOf } from '../../store/feature-folder.ts';
import { fetchRecord, unpackArtifacts } from '../origin/records.ts';
import { readStandings } from '../standings.ts';
import type { Link } from '../temporal.ts';
import { type Cursor, newsOf } from './bulletins.ts';
import { stateOf } from './mailbox.ts';
import { followBranch, mirror, mirrorAll } from './mirror.ts';
import { type Submitted, submit } from './submit.ts';

/** Submits features to the fleet, and follows them until they end or the batch's signal aborts. */
export async function runOnFleet(link: Link, batch: Batch): Promise<FeatureReport[]> {
  const { signal = new AbortController().signal, onNotice } = batch;
  setMaxListeners(0, signal);
  const { cursors, errors } = await submit(link, batch);
  // From here on, commands that name one of these features find it in the fleet.
  await mirrorAll(link.repo);
  if (cursors.size > 0 && !(await hasWorkers(link)))
    onNotice?.(`No worker is taking stages yet. Start one in a clone: surety worker --temporal ${link.address}`);

  const outages = new Set<string>();
  await Promise.all([...cursors].map(([id, cursor]) => follow(link, { ...batch, signal }, id, cursor, outages)));
  if (signal.aborted) {
    const flag = `--temporal ${link.address}`;
    onNotice?.(`The fleet goes on. Follow it with the same command, or end it with \`surety stop ${flag}\`.`);
  }
  return reportsOf(link, batch, errors);
}

async function hasWorkers({ client, taskQueue }: Link): Promise<boolean> {
  const request = { namespace: client.options.namespace, taskQueue: { name: await taskQueue() } };
  return (await client.workflowService.describeTaskQueue(request)).pollers.length > 0;
}

async function follow(
  link: Link,
  { signal, onUpdate, onNotice }: Batch & { signal: AbortSignal },
  featureId: string,
  cursor: Cursor,
  outages: Set<string>,
): Promise<void> {
  for await (const news of newsOf(link, cursor, signal)) {
    if ('unreachable' in news) {
      if (outages.size === 0) onNotice?.(`Temporal at ${link.address} does not answer. Waiting for it.`);
      outages.add(featureId);
    } else if ('failure' in news) {
      onNotice?.(`${featureId} was interrupted: ${news.failure}`);
    } else {
      outages.clear();
      const { summary, notices, awaited } = news.bulletin;
      if (notices) for (const line of await fetchNotices(link, featureId, notices)) onNotice?.(line);
      onUpdate?.({ summary, activity: awaited && waitingWords(awaited.for, awaited.feature_id) });
    }
  }
}

/** They are only progress, so a fetch that fails does not end the run. */
async function fetchNotices({ repo }: Link, featureId: string, id: string): Promise<string[]> {
  const refs = await fetchRecord(repo, featureId).catch(() => null);
  if (refs) await unpackArtifacts(repo, [{ refs, value: id }]);
  return artifactsOf(repo.root, featureId).find<string[]>(id) ?? [];
}

async function reportsOf(link: Link, { launches }: Batch, errors: Submitted['errors']): Promise<FeatureReport[]> {
  const { repo } = link;
  const specs = new Map(launches.map(({ inputs }) => [inputs.feature_id, inputs.location.path]));
  const standings = await readStandings(link, '', ({ feature_id }) => specs.has(feature_id));
  await mirror(repo, standings);
  const tips = await branchTips(repo, branchOf(''));
  const reports: FeatureReport[] = [];
  for (const [id, spec_path] of specs) {
    const standing = standings.find(({ feature_id }) => feature_id === id);
    if (!standing || errors.has(id)) {
      const lost = new SuretyError('FEATURE_NOT_RUN', `origin no longer has a record of ${id}.`, {
        next: `surety run ${id}`,
      });
      reports.push(unstartedReport({ feature_id: id, spec_path }, errors.get(id) ?? lost));
      continue;
    }
    const tip = standing.driven ? undefined : await followBranch(repo, standing, tips.get(branchOf(id)) ?? null);
    const state = await stateOf(link, { ...standing, driven: false });
    reports.push(describeFeature(repo.root, standing.summary, state, tip));
  }
  return reports;
}
