import { type Answer, answer } from '../../core/answer.ts';
import { currentHead } from '../../git/base.ts';
import type { Repository } from '../../git/repository.ts';
import { knownFeatures } from '../../store/feature-folder.ts';
import { readOrigin } from '../../store/origin.ts';
import type { WithMailbox } from '../cycle/mailbox.ts';
import { checkMeans, launchAll } from '../cycle/preflight.ts';
import { relaunch, requireConfig } from '../cycle/relaunch.ts';
import { restoreOrigins } from '../cycle/stored-state.ts';
import { explainFailure } from '../failure.ts';
import { featureIdFrom } from '../known-features.ts';
import { deliveredAt } from '../merge/landed.ts';
import { type DriveOptions, driveBatch, type Features } from './drive-batch.ts';
import { enter } from './place.ts';
import { status } from './status.ts';

export interface ResumeOptions extends DriveOptions, WithMailbox {
  /** The default is every unfinished feature. A ready one that is named is brought up to date with its base. */
  feature?: string;
}

/** Goes on with features that stopped, under today's spec, config and sign-offs. */
export async function resume(options: ResumeOptions = {}): Promise<Answer<Features>> {
  const { repo, cwd } = await enter(options);
  const checkedOut = await currentHead(repo);
  await restoreOrigins(repo.root);
  const ids =
    options.feature === undefined ? await unfinished(repo, options) : [featureIdFrom(repo, cwd, options.feature)];
  if (ids.length === 0) return answer({ features: (await status({ cwd, mailbox: options.mailbox })).data.features });

  const config = requireConfig(repo);
  checkMeans(repo, config, options.driver !== undefined);
  const { launches, unfit } = await launchAll(
    repo,
    ids.map((feature_id) => ({
      feature_id,
      spec_path: readOrigin(repo.root, feature_id)?.spec_path ?? '',
      launch: () => relaunch(repo, feature_id, config),
    })),
  );
  return driveBatch(repo, { launches, unfit, checkedOut, catchUp: options.feature !== undefined }, options);
}

/** Read from the feature folders, so that a feature is found even when the history is lost. */
async function unfinished(repo: Repository, { mailbox }: WithMailbox): Promise<string[]> {
  const features = await status({ cwd: repo.root, mailbox }).then(
    ({ data }) => data.features,
    (error) => {
      if (explainFailure(error).code !== 'STATE_CORRUPT') throw error;
      return [];
    },
  );
  const standings = new Map(features.map((feature) => [feature.feature_id, feature]));
  const ids: string[] = [];
  for (const id of knownFeatures(repo.root)) {
    const run = readOrigin(repo.root, id)?.run;
    // A fleet's features and this machine's are each resumed where they are.
    if (!run || Boolean(run.fleet) !== Boolean(mailbox)) continue;
    const { outcome, stale, merge_refused } = standings.get(id) ?? {};
    const isFinished = outcome
      ? outcome === 'merged' || (outcome === 'ready' && !stale && !merge_refused)
      : await deliveredAt(repo, id);
    if (!isFinished) ids.push(id);
  }
  return ids;
}
