import type { Audit } from '../coverage/audit.ts';
import type { Plan } from '../plan/plan.ts';
import type { Manifest } from '../spec/manifest.ts';
import type { ReportedFinding } from './results.ts';
import type { Summary } from './summary.ts';

export type ReviewItem = ReportedFinding & { id: string; survivals: number };

/** A summary as people and programs get it. */
export interface FeatureSummary extends Omit<Summary, 'halt'> {
  /** The branch has moved since its evidence was gathered. */
  stale: boolean;
  /** Why it stopped, in words. */
  stop_detail: string[];
  next_actions: string[];
}

/** A feature that has been audited and never run, as its last audit found it. */
export type AuditSummary = Pick<Audit, 'feature_id' | 'conclusion' | 'head_sha' | 'rollup'>;

/** One feature in full. */
export interface FeatureReport {
  summary: FeatureSummary;
  audit: Audit | null;
  review_findings: ReviewItem[];
  /** Present while the plan waits for approval. */
  proposal: { plan: Plan; manifest: Manifest } | null;
}
