import type { FindingDigest } from '../execution/review-ledger.ts';
import type { CheckResult, ExecutionPlan } from '../execution/schema.ts';
import type { Usage } from '../usage.ts';
import type { AuditDigest } from './audit-digest.ts';
import type { ArtifactId, FeatureState, PlanDigest, Publication, Terms, Upstream } from './state.ts';
import type { Attempt, TurnKind } from './steps.ts';
import type { Halt } from './stops.ts';

type Footing = 'feature_id' | 'cycle_id' | 'spec_path' | 'branch' | 'base_ref' | 'base_sha' | 'head_sha';

/** Opens a cycle. Whatever came before it in the feature's log is past. */
export type Started = { type: 'started' } & Pick<FeatureState, Footing | 'terms' | 'execution'> &
  Partial<Pick<FeatureState, 'plan' | 'review' | 'proposals' | 'publication' | 'receipts'>>;

export interface Resumed {
  type: 'resumed';
  terms: Terms;
  /** The stored plan, reconciled with today's config and spec. */
  execution: ExecutionPlan;
  head_sha: string;
  behind: Upstream[];
  /** A plan that a person submitted in the meantime. */
  plan?: PlanDigest;
}

/** An agent's result without its words. */
export interface StageReport {
  status: string;
  /** The execution plan revision that the stage was given. */
  revision: number;
  digest: string;
  security_required: boolean;
  security_audit_ran: boolean;
  checks: { bindings: string[]; commands: ArtifactId } | null;
  questions: ArtifactId | null;
  plan_change: ArtifactId | null;
  admitted?: PlanDigest;
  rejected?: ArtifactId;
  findings?: (FindingDigest & { words: ArtifactId })[];
}

export type AgentEnding =
  | { kind: 'reported'; report: StageReport }
  | { kind: 'rate_limited'; until: number | null }
  | { kind: 'halted'; halt: Halt };

export interface AgentEnded {
  type: 'agent_ended';
  /** However the stage ended, its work so far is committed here. */
  head_sha: string;
  usage: Usage;
  ending: AgentEnding;
}

export interface Verified {
  type: 'verified';
  audit: AuditDigest;
  results: CheckResult[];
  /** Why the diff needs a security audit, if it does. */
  sensitive: string | null;
}

export type CiEnded = { type: 'ci_ended' } & (
  | { result: 'passed' }
  | { result: 'failed'; findings: ArtifactId }
  /** Someone pushed. The local branch is at the new head. */
  | { result: 'moved'; head_sha: string }
  | { result: 'conflicting'; base_tip: string }
  | { result: 'unverified'; detail: ArtifactId }
);

export type Event =
  | Started
  | Resumed
  | { type: 'step_started'; step: Attempt }
  | AgentEnded
  | Verified
  | {
      type: 'synced';
      base_sha: string;
      head_sha: string;
      conflicts: { paths: ArtifactId; findings: ArtifactId } | null;
    }
  | { type: 'published'; publication: Publication }
  | CiEnded
  | { type: 'step_failed'; halt: Halt }
  | { type: 'turn_granted'; for: TurnKind; onto: Upstream[] }
  | { type: 'timer_fired' }
  | { type: 'finished'; halt: Halt | null }
  // What people do, from any process and at any time.
  | { type: 'signed_off'; terms: Terms }
  | { type: 'answered'; answer: ArtifactId }
  | { type: 'stop_requested' }
  | { type: 'merge_refused' }
  | { type: 'merged'; commit: string };

/** An event as the log keeps it, with its time in epoch milliseconds. */
export type Recorded = Event & { at: number };
