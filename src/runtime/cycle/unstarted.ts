import { branchOf } from '../../core/cycle/branch.ts';
import type { FeatureReport } from '../../core/cycle/feature-report.ts';
import { NO_USAGE } from '../../core/usage.ts';
import { explainFailure } from '../failure.ts';

export interface Named {
  feature_id: string;
  spec_path: string;
}

/** The report on a feature that this run has not taken up: because of an error, or because another process is at it. */
export function unstartedReport({ feature_id, spec_path }: Named, error?: unknown): FeatureReport {
  const failure = error === undefined ? null : explainFailure(error).body;
  return {
    summary: {
      feature_id,
      outcome: failure ? 'failed' : 'queued',
      stop_reason: failure && 'error',
      conclusion: 'not_verified',
      branch: branchOf(feature_id),
      head_sha: '',
      rollup: null,
      usage: { ...NO_USAGE, agent_calls: 0, by_stage: {} },
      spec_path,
      base_ref: null,
      stage: null,
      paused_until: null,
      built_on: [],
      pull_request: null,
      merge_refused: false,
      stale: false,
      stop_detail: failure ? [failure.message] : [],
      next_actions: failure?.suggested_next_actions ?? [],
    },
    audit: null,
    review_findings: [],
    proposal: null,
  };
}
