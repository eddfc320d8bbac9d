import type { Audit, AuditEntry, Rollup, Verdict } from '../../core/coverage/audit.ts';
import type { FeatureSummary, ReviewItem } from '../../core/cycle/feature-report.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import type { Conclusion } from '../../core/execution/conclusion.ts';
import type { Plan } from '../../core/plan/plan.ts';
import type { Obligation } from '../../core/spec/manifest.ts';

/** A feature as a line of the list. */
export interface FeatureRow extends Pick<FeatureSummary, 'feature_id' | 'stage' | 'paused_until' | 'stale'> {
  /** `audited` when no run built it. */
  outcome: FeatureSummary['outcome'] | 'audited';
  conclusion: Conclusion;
  /** Null until the first audit. */
  coverage: Pick<Rollup, 'total_obligations' | 'verified_count' | 'verdicts'> | null;
  cost_usd: number;
  tokens: number;
  /** What it waits for a person to do or to know, if anything. */
  attention: string | null;
}

/** What the evidence says in one cell of the matrix. */
export type Mark =
  'yes' | 'no' | 'earlier' | 'failing' | 'depends' | 'unaffected' | 'no_plan' | 'not_needed' | 'not_judged';

export interface ObligationView
  extends Pick<Obligation, 'obligation_id' | 'title' | 'notes' | 'scenarios'>,
    Partial<Pick<AuditEntry, 'kind' | 'advisory' | 'reason' | 'next_step' | 'proposal' | 'waiver'>>,
    Pick<AuditEntry, 'source' | 'tests' | 'uncited_scenarios'> {
  label: string;
  /** `pending` until an audit has judged it. */
  verdict: Verdict | 'pending';
  marks: Record<'planned' | 'built' | 'tested' | 'proven', Mark>;
  /** The files, folders and globs that hold its tests and its code, in that order. */
  places: string[];
}

export interface StageView {
  attempt_id: string;
  stage: string;
  /** Why it ran. */
  reason: string | null;
  /** Null when it has not ended. */
  status: string | null;
  duration_ms: number | null;
  cost_usd: number;
  tokens: number;
}

export interface RunView extends Pick<FeatureState, 'rounds'> {
  summary: FeatureSummary;
  stages: StageView[];
  review_findings: ReviewItem[];
  /** What an agent has asked and nobody has answered. */
  questions: string[];
  /** Until the first audit, when it is all there is to judge by. */
  plan: Pick<Plan, 'summary' | 'files'> | null;
}

/** All that the page shows of one feature, in the dashboard and in the report. */
export interface FeatureView {
  row: FeatureRow;
  spec_path: string;
  obligations: ObligationView[];
  audit: Pick<Audit, 'base_sha' | 'head_sha' | 'evidence' | 'findings' | 'checks'> | null;
  run: RunView | null;
  /** Commands that take it further. */
  next: string[];
}

export interface FileDiff {
  path: string;
  /** Its hunks, or null when the file is binary or its change too long to show. */
  patch: string | null;
}

export interface Diffs {
  files: FileDiff[];
  /** How many further files changed. */
  more: number;
}

/** A view with every obligation's diff, so that it needs no server. */
export interface ReportData {
  view: FeatureView;
  files: FileDiff[];
  /** For each obligation in order, its files as indexes into `files`. */
  diffs: { files: number[]; more: number }[];
}
