import { type Answer, answer } from '../../core/answer.ts';
import { branchOf } from '../../core/cycle/branch.ts';
import type { FeatureReport } from '../../core/cycle/feature-report.ts';
import { SuretyError } from '../../core/errors.ts';
import { branchTips } from '../../git/branches.ts';
import { readSummaries } from '../../store/feature-index.ts';
import { readHistory } from '../../store/history.ts';
import { describeSummary } from '../feature-summary.ts';
import { enter, type Place } from './place.ts';
import type { Features } from './run.ts';

export interface StatusOptions extends Place {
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
  const [tips, summaries] = await Promise.all([
    branchTips(repo, branchOf(id ?? '')),
    readHistory(repo.root, (database) => readSummaries(database, id)),
  ]);
  const [first] = summaries ?? [];
  if (id && !first) {
    throw new SuretyError('FEATURE_NOT_RUN', `The history has no run of ${id}.`, {
      next: [`surety run ${id}`, `surety explain ${id}`],
    });
  }
  if (id && first && options.onReport) {
    const { fullReport } = await import('../feature-report.ts');
    options.onReport(await fullReport(repo.root, first, tips.get(first.branch) ?? null));
  }
  return answer({
    features: (summaries ?? []).map((summary) => describeSummary(repo.root, summary, tips.get(summary.branch) ?? null)),
  });
}
