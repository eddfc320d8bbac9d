import { type Answer, answer } from '../../core/answer.ts';
import type { FeatureReport, FeatureSummary } from '../../core/cycle/feature-report.ts';
import { type ErrorBody, errorBody } from '../../core/errors.ts';
import { isBlocking } from '../../core/finding.ts';
import type { Repository } from '../../git/repository.ts';
import type { Launch } from '../cycle/launch.ts';
import type { Admitted } from '../cycle/preflight.ts';
import { type Batch, type RunWatch, runLocally } from '../cycle/run-locally.ts';
import { keepIssueText } from '../specs.ts';
import type { Place } from './place.ts';

export interface DriveOptions extends Place, RunWatch {
  /** Gets each feature in full once the run has ended. */
  onReport?: (report: FeatureReport) => void;
  /** Drives the features somewhere other than this machine. */
  driver?: (repo: Repository, batch: Batch) => Promise<FeatureReport[]>;
}

export interface Features {
  features: FeatureSummary[];
}

export async function driveBatch(
  repo: Repository,
  { unfit, ...batch }: Omit<Batch, keyof RunWatch> & Admitted,
  options: DriveOptions,
): Promise<Answer<Features>> {
  const { signal, onUpdate, onNotice, driver = runLocally } = options;
  const arrival = { signal, onNotice, checkedOut: batch.checkedOut.commit, drivenElsewhere: driver !== runLocally };
  const launches: Launch[] = [];
  for (const launch of batch.launches) {
    launches.push(
      launch.publishes ? await (await import('../code-host/check-in.ts')).checkIn(repo, launch, arrival) : launch,
    );
  }
  for (const { inputs } of launches) keepIssueText(repo, inputs);
  const reports = [...(await driver(repo, { ...batch, launches, signal, onUpdate, onNotice })), ...unfit];
  for (const report of reports) options.onReport?.(report);
  return answer({ features: reports.map(({ summary }) => summary) }, refusalOf(reports));
}

function refusalOf(reports: FeatureReport[]): ErrorBody | null {
  const [first, ...others] = reports.filter(
    ({ summary }) => summary.outcome !== 'ready' && summary.outcome !== 'merged',
  );
  if (!first) return null;
  const { feature_id, stop_reason, stop_detail, next_actions, outcome } = first.summary;
  const why = stop_reason ? stop_detail.join(' ') : 'Another Surety process is driving it.';
  const more =
    others.length > 0 ? ` Not ready either: ${others.map(({ summary }) => summary.feature_id).join(', ')}.` : '';
  const code =
    stop_reason === 'manifest_missing' ? 'SPEC_MANIFEST_MISSING' : (stop_reason?.toUpperCase() ?? 'FEATURE_BUSY');
  return errorBody(code, `${feature_id} is not ready. ${why}${more}`, {
    findings: first.audit?.findings.filter(isBlocking),
    next: next_actions.length > 0 ? next_actions : 'surety status',
    retryable: outcome !== 'needs_human' && outcome !== 'failed',
  });
}
