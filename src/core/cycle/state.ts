import type { Limits } from '../config/config.ts';
import type { AgentStage, Executor } from '../execution/catalog.ts';
import type { Ledger } from '../execution/review-ledger.ts';
import type { ExecutionPlan } from '../execution/schema.ts';
import type { Invocation } from '../execution/settings.ts';
import type { Usage } from '../usage.ts';
import type { AuditDigest } from './audit-digest.ts';
import type { Attempt, TurnKind } from './steps.ts';
import type { Halt } from './stops.ts';

/** The hash under which the artifact store keeps some prose or output. */
export type ArtifactId = string;

interface Performer {
  executor: Executor;
  /** Agents with one key share a rate limit. */
  key: string;
}

/** What a run was told on the command line. */
export interface RunSettings extends Invocation {
  /** Ids and ranges: this delivery's scope. */
  only?: string[];
  /** Stops after planning, for a person to look. */
  approvePlan?: boolean;
}

/** What the cycle's rules need from the spec, the config and the command line. A resume renews it. */
export interface Terms {
  /** The spec, manifest, config and sign-offs themselves. */
  inputs: ArtifactId;
  /** Changes when the obligations or the scope do. */
  scope: string;
  limits: Pick<Limits, 'rounds' | 'pause_timeout' | 'budget_usd' | 'budget_tokens'>;
  performers: Record<AgentStage, Performer[]>;
  invocation: RunSettings;
  depends_on: string[];
  /** No plan can be admitted until a person promotes the manifest. */
  manifest_missing: boolean;
  publishes: boolean;
  waived_findings: { id: string; cycle?: string }[];
}

export interface PlanDigest {
  artifact: ArtifactId;
  version: number;
  slices: number;
  claims: string[];
}

export interface Review {
  ledger: Ledger;
  /** The words of each finding, by id. */
  reports: Record<string, ArtifactId>;
  /** Fixes asked for since the cycle started or was resumed. */
  fixes: number;
}

export interface StageRecord {
  stage: AgentStage;
  attempt_id: string;
  status: string;
  head_sha: string;
  plan_id: string;
  revision: number;
  digest: string;
}

export interface Publication {
  /** What was published, so that nothing is published twice. */
  key: string;
  head_sha: string;
  number: number;
  url: string;
}

export interface Upstream {
  /** Null for the base branch. */
  feature_id: string | null;
  head_sha: string;
}

export interface FeatureState {
  feature_id: string;
  cycle_id: string;
  spec_path: string;
  branch: string;
  /** The branch that it will be merged into; null when the run started on a detached HEAD. */
  base_ref: string | null;
  /** The change is the diff from here to the head. */
  base_sha: string;
  head_sha: string;
  terms: Terms;
  execution: ExecutionPlan;
  /** The time of the last event. */
  now: number;

  plan: PlanDigest | null;
  /** The findings on the last plan, while it stands rejected. */
  rejection: { findings: ArtifactId; count: number } | null;
  /** A builder's reason for wanting files that the plan does not have. */
  plan_change: ArtifactId | null;
  slice: number;
  audit: AuditDigest | null;
  /** The fewest open items that this slice has had, the rounds that did not lower it, and the last round's evidence. */
  progress: { best: number | null; stalls: number; fingerprint: string | null };
  rounds: { verified: number; total: number }[];
  review: Review;
  /** Why the change needs a security audit. Once set, it stays. */
  security: string | null;
  /** Each holds commands that an agent proposed as checks. */
  proposals: ArtifactId[];
  questions: ArtifactId | null;
  answers: ArtifactId[];
  /** A merge conflict or a CI failure, as findings for an agent. */
  trouble: { kind: 'conflict' | 'ci'; findings: ArtifactId } | null;
  /** Paths that a merge left with conflict markers. */
  conflicts: ArtifactId | null;

  turns: TurnKind[];
  /** Commits still to be merged into the branch. */
  behind: Upstream[];
  built_on: string[];
  /** When each rate-limited agent may be tried again. */
  limited: Record<string, number>;
  pauses: { count: number; total_ms: number };
  usage: Partial<Record<AgentStage, Usage & { calls: number }>>;
  receipts: StageRecord[];
  publication: Publication | null;
  ci: { head_sha: string | null; moves: number };

  attempts: number;
  in_flight: Attempt | null;
  in_flight_since: number;
  halt: Halt | null;
  phase: 'active' | 'finished' | 'merged';
  /** The last merge was refused, so a resume has work to do although the feature is ready. */
  merge_refused: boolean;
}

export const halted = (state: FeatureState, halt: Halt): FeatureState => ({ ...state, halt: state.halt ?? halt });
