import * as z from 'zod';
import { EvidenceLevel, Mode } from '../config/policy.ts';
import { Conclusion } from '../execution/conclusion.ts';
import { Finding } from '../finding.ts';
import { CheckOutcome, Proof, RunRecord, TestEvidence, UncitedTest } from '../proof/evidence.ts';
import { Kind } from '../sign-offs/kind.ts';
import { Waiver } from '../sign-offs/sign-offs.ts';
import { VERDICT_WORDS } from './verdicts.ts';

const Status = z.enum(['missing_trace', 'planned_only', 'in_progress', 'verified', 'deferred', 'out_of_scope']);
export type Status = z.infer<typeof Status>;

const GapClass = z.enum(['planning_gap', 'implementation_gap', 'verification_gap']);
export type GapClass = z.infer<typeof GapClass>;

export const Verdict = z.enum(VERDICT_WORDS);
export type Verdict = z.infer<typeof Verdict>;

export const AuditEntry = z.object({
  obligation_id: z.string(),
  source_id: z.string().nullable(),
  title: z.string(),
  source: z.object({ path: z.string(), line: z.int() }),
  kind: Kind,
  /** Not promoted, so it never blocks. */
  advisory: z.boolean(),
  trace_status: z.enum(['mapped', 'derived', 'missing', 'invalid']),
  planned_paths: z.array(z.string()),
  planned_test_paths: z.array(z.string()),
  implementation_evidence: z.object({ planned_paths_exist: z.boolean(), planned_paths_touched: z.boolean() }),
  verification_evidence: z.object({
    required: z.boolean(),
    planned_test_paths_exist: z.boolean(),
    gate_evidence_present: z.boolean(),
  }),
  status: Status,
  audit_status: z.enum(['covered', 'missing_trace', 'scope_only', 'verification_missing', 'evidence_missing']),
  /** Null when no check has a report. */
  proof: Proof.nullable(),
  tests: z.array(TestEvidence),
  uncited_scenarios: z.array(z.string()),
  verdict: Verdict,
  reason: z.string().nullable(),
  next_step: z.string().nullable(),
  /** Work that an agent can do. */
  gap: GapClass.nullable(),
  /** Its own evidence is in order, and only a check that did not pass holds it back. */
  awaits_checks: z.boolean(),
  /** What the planner asks a person to confirm. */
  proposal: z.object({ to: z.union([Kind, z.enum(['deferred', 'out_of_scope'])]), reason: z.string() }).nullable(),
  waiver: Waiver.nullable(),
  blocks: z.boolean(),
});
export type AuditEntry = z.infer<typeof AuditEntry>;

/** Null when there is nothing to divide by. */
const Ratio = z.number().nullable();

export const Rollup = z.object({
  total_obligations: z.int(),
  verified_count: z.int(),
  in_progress_count: z.int(),
  planned_only_count: z.int(),
  missing_trace_count: z.int(),
  deferred_count: z.int(),
  out_of_scope_count: z.int(),
  traceability_ratio: Ratio,
  implementation_ratio: Ratio,
  verification_ratio: Ratio,
  verdicts: z.partialRecord(Verdict, z.int()),
});
export type Rollup = z.infer<typeof Rollup>;

const Gap = AuditEntry.pick({
  obligation_id: true,
  source_id: true,
  title: true,
  status: true,
  proof: true,
  reason: true,
  next_step: true,
  planned_paths: true,
  planned_test_paths: true,
  uncited_scenarios: true,
});
export type Gap = z.infer<typeof Gap>;

const Remediation = z.object({
  planning_gaps: z.array(Gap),
  implementation_gaps: z.array(Gap),
  verification_gaps: z.array(Gap),
  rollup: Rollup,
});

export const Audit = z.object({
  feature_id: z.string(),
  audit_version: z.literal(1),
  spec: z.object({ path: z.string(), sha256: z.string(), manifest: z.enum(['bootstrap', 'verified']) }),
  base_sha: z.string(),
  head_sha: z.string(),
  /** Null when there is no plan. */
  plan: z.object({ plan_version: z.int(), sha256: z.string() }).nullable(),
  mode: Mode,
  evidence: EvidenceLevel,
  conclusion: Conclusion,
  /** Something blocks under the policy. */
  blocked: z.boolean(),
  /** Tests changed, and none of them cites an obligation. */
  not_linked: z.boolean(),
  entries: z.array(AuditEntry),
  rollup: Rollup,
  findings: z.array(Finding),
  checks: z.array(CheckOutcome),
  runs: z.array(RunRecord),
  uncited_tests: z.array(UncitedTest),
  reconciliation: z.object({ plan_decision: z.enum(['update_required', 'no_update']), reasons: z.array(z.string()) }),
  spec_traceability_audit: Remediation,
});
export type Audit = z.infer<typeof Audit>;
