import { type Answer, answer } from '../../core/answer.ts';
import type { FeatureReport } from '../../core/cycle/feature-report.ts';
import { SuretyError } from '../../core/errors.ts';
import { localMailbox, requireRun, type WithMailbox } from '../cycle/mailbox.ts';
import { describeSummary } from '../feature-summary.ts';
import type { Features } from './drive-batch.ts';
import { enter, type Place } from './place.ts';

export interface StatusOptions extends Place, WithMailbox {
  feature?: string;
  /** Gets the named feature in full. */
  onReport?: (report: FeatureReport) => void;
}

/** Where each feature stands. It reads one index row a feature, and no events. */
export async function status(options: StatusOptions = {}): Promise<Answer<Features>> {
  const { repo, cwd } = await enter(options);
  const id =
    options.feature === undefined
      ? undefined
      : (await import('../known-features.ts')).featureIdFrom(repo, cwd, options.feature);
  const mailbox = (options.mailbox ?? localMailbox)(repo);
  const listed = await mailbox.list(id);
  const [first] = listed;
  if (id && !first) {
    throw new SuretyError('FEATURE_NOT_RUN', `The history has no run of ${id}.`, {
      next: [`surety run ${id}`, `surety explain ${id}`],
    });
  }
  if (id && first && options.onReport) {
    const [{ describeFeature }, { state }] = await Promise.all([
      import('../feature-report.ts'),
      requireRun(mailbox, id),
    ]);
    options.onReport(describeFeature(repo.root, first.summary, state, first.tip));
  }
  return answer({ features: listed.map(({ summary, tip }) => describeSummary(repo.root, summary, tip)) });
}
