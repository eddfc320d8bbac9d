import type { Audit } from '../core/coverage/audit.ts';
import type { FeatureReport, ReviewItem } from '../core/cycle/feature-report.ts';
import type { ReportedFinding } from '../core/cycle/results.ts';
import type { FeatureState } from '../core/cycle/state.ts';
import type { Summary } from '../core/cycle/summary.ts';
import { openFindings } from '../core/execution/review-ledger.ts';
import type { Finding } from '../core/finding.ts';
import type { Plan } from '../core/plan/plan.ts';
import { type Artifacts, artifactsOf } from '../store/feature-folder.ts';
import { describeSummary } from './feature-summary.ts';
import type { Inputs } from './inputs.ts';

export function describeFeature(root: string, plain: Summary, state: FeatureState, tip?: string | null): FeatureReport {
  const artifacts = artifactsOf(root, state.feature_id);
  const summary = describeSummary(root, plain, tip);
  const rejection =
    summary.stop_reason === 'plan_rejected' && state.rejection
      ? artifacts.get<Finding[]>(state.rejection.findings)
      : [];
  // The first finding sums the others up, and quotes one of them.
  const [gist = '', ...faults] = rejection.slice(0, 20).map(({ message }) => message);
  const rejected = [gist, ...faults.filter((fault) => !gist.includes(fault))].filter(Boolean);
  const awaited = summary.stop_reason === 'plan_approval' && state.plan;
  return {
    summary: {
      ...summary,
      stop_detail: [...summary.stop_detail, ...rejected],
    },
    audit: state.audit && artifacts.get<Audit>(state.audit.artifact),
    review_findings: reviewItems(state, artifacts),
    proposal: awaited
      ? { plan: artifacts.get<Plan>(awaited.artifact), manifest: artifacts.get<Inputs>(state.terms.inputs).manifest }
      : null,
  };
}

export function reviewItems({ review }: FeatureState, artifacts: Artifacts): ReviewItem[] {
  return openFindings(review.ledger).map(({ id, blocks, survivals }) => ({
    ...artifacts.get<ReportedFinding>(review.reports[id] ?? ''),
    id,
    blocks_approval: blocks,
    survivals,
  }));
}
