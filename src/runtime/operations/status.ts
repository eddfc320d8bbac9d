import { type Answer, answer } from '../../core/answer.ts';
import type { AuditSummary, FeatureReport } from '../../core/cycle/feature-report.ts';
import { SuretyError } from '../../core/errors.ts';
import { knownFeatures } from '../../store/feature-folder.ts';
import { readOrigin } from '../../store/origin.ts';
import { mailboxOf, requireRun, type WithMailbox } from '../cycle/mailbox.ts';
import { lastAudit } from '../feature-files.ts';
import { describeSummary } from '../feature-summary.ts';
import type { Features } from './drive-batch.ts';
import { enter, type Place } from './place.ts';

export interface StatusOptions extends Place, WithMailbox {
  feature?: string;
  /** Gets the named feature in full. */
  onReport?: (report: FeatureReport) => void;
}

export interface Status extends Features {
  audited: AuditSummary[];
}

/** Where each feature stands. It reads one index row a run, and no events. */
export async function status(options: StatusOptions = {}): Promise<Answer<Status>> {
  const { repo, cwd } = await enter(options);
  const id =
    options.feature === undefined
      ? undefined
      : (await import('../known-features.ts')).featureIdFrom(repo, cwd, options.feature);
  const mailbox = mailboxOf(repo, options);
  const listed = await mailbox.list(id);
  const [first] = listed;
  const run = new Set(listed.map(({ summary }) => summary.feature_id));
  const audited = (id ? [id] : knownFeatures(repo.root)).flatMap((each) =>
    run.has(each) ? [] : auditOf(repo.root, each),
  );
  if (id && !first && audited.length === 0) {
    throw new SuretyError('FEATURE_NOT_RUN', `The history has no run of ${id}.`, {
      next: [`surety run ${id}`, `surety audit ${id}`],
    });
  }
  if (id && first && options.onReport) {
    const [{ describeFeature }, { state }] = await Promise.all([
      import('../feature-report.ts'),
      requireRun(mailbox, id),
    ]);
    options.onReport(describeFeature(repo.root, first.summary, state, first.tip));
  }
  return answer({ features: listed.map(({ summary, tip }) => describeSummary(repo.root, summary, tip)), audited });
}

function auditOf(root: string, featureId: string): AuditSummary[] {
  // A run that is not listed is a fleet's, or has lost its history.
  const audit = !readOrigin(root, featureId)?.run && lastAudit(root, featureId);
  if (!audit) return [];
  const { feature_id, conclusion, head_sha, rollup } = audit;
  return [{ feature_id, conclusion, head_sha, rollup }];
}
