import * as z from 'zod';
import { EXECUTORS, STAGE_IDS } from './catalog.ts';
import { CheckLevel, CiTiming, StagePolicy } from './choices.ts';

export const CONTRACT_VERSION = 3;

const Text = z.string().regex(/\S/, 'expected text that is not blank');
const FreeForm = z.record(z.string(), z.unknown());
const StageId = z.enum(STAGE_IDS);
const orNull = <Schema extends z.ZodType>(schema: Schema) => schema.nullable().default(null);
const listOf = <Schema extends z.ZodType>(schema: Schema) => z.array(schema).default(() => []);

export const Sha256 = z.string().regex(/^[0-9a-f]{64}$/, 'expected 64 lowercase hex digits');

export const StageV1 = z.strictObject({
  stage_id: StageId,
  obligation: z.enum(['required', 'optional']),
  selected: z.boolean(),
  state: z.enum(['not_selected', 'planned', 'running', 'completed']),
  condition: Text,
  reason: Text,
  provenance: Text,
  executor: orNull(z.enum(EXECUTORS)),
  depends_on: listOf(StageId),
  conclusion: orNull(z.string()),
});

/** What version 2 added to a stage. */
const StageResolution = z.strictObject({
  policy: orNull(StagePolicy),
  policy_source: orNull(Text),
  resolution: z.enum(['pending', 'resolved', 'disabled', 'not_applicable']).default('resolved'),
  embedded_in: orNull(StageId),
});

const Stage = StageV1.extend(StageResolution.shape);
export type Stage = z.infer<typeof Stage>;

const Decision = z.object({
  subject: Text,
  awaits: z.enum(['diff', 'review_outcome', 'post_review_changes']),
  required: z.boolean(),
  condition: Text,
  provenance: Text,
});
export type Decision = z.infer<typeof Decision>;

const ConditionalObligation = z.object({
  obligation_id: Text,
  subject: Text,
  condition: Text,
  source: Text,
  state: z.enum(['pending', 'applies', 'not_applicable']),
  reason: z.string().default(''),
});
export type ConditionalObligation = z.infer<typeof ConditionalObligation>;

const Control = z.object({
  control_id: z.enum(['ci', 'merge']),
  requirement: z.enum(['required', 'optional', 'not_required']),
  resolution: z.enum(['pending', 'resolved', 'not_applicable']),
  condition: Text,
  reason: Text,
  provenance: Text,
  timing: orNull(CiTiming),
  timing_source: orNull(Text),
  automatic: z.boolean().default(false),
});
export type Control = z.infer<typeof Control>;

const Criteria = z.object({
  provider: z.string(),
  content_sha256: z.string(),
  status: z.enum(['evaluable', 'needs_refinement', 'not_evaluable']),
  items: listOf(Text),
  reason: z.string().default(''),
});
export type Criteria = z.infer<typeof Criteria>;

export const PlannedCheck = z.object({
  id: Text,
  command: Text,
  executor: Text,
  profile: Text,
  context: Text,
  required: z.boolean(),
  criteria: listOf(z.string()),
  level: CheckLevel.default('test'),
  provenance: Text.default('agent'),
  reason: Text.default('proposed verification'),
});
export type PlannedCheck = z.infer<typeof PlannedCheck>;

/** What the evidence of a `pass` or a `fail` must hold. */
export const ExecutedEvidence = z.object({
  exit_code: z.int(),
  executed: z.int().min(0).nullable(),
  test_sha256: Sha256.optional(),
  context_sha256: Sha256.optional(),
  output_sha256: Sha256.optional(),
});

export const CheckResult = z.object({
  id: Text,
  head_sha: z
    .string()
    .regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/i, 'expected a full commit id')
    .nullable(),
  result: z.enum(['pass', 'fail', 'unverified']),
  evidence: listOf(FreeForm),
  cause: z.string().default(''),
  attempts: listOf(FreeForm),
});
export type CheckResult = z.infer<typeof CheckResult>;

const Verification = z.object({ criteria: Criteria, checks: listOf(PlannedCheck), results: listOf(CheckResult) });
export type Verification = z.infer<typeof Verification>;

/** The version 3 document, which is also the plan in memory. */
export const ExecutionPlan = z.object({
  contract_version: z.literal(CONTRACT_VERSION),
  plan_id: Text,
  revision: z.int().min(1),
  repository: Text,
  work_item: Text,
  objective: Text,
  execution_profile: Text,
  effective_configuration: FreeForm,
  effective_policy: FreeForm,
  plan_provenance: Text,
  base_ref: orNull(z.string()),
  head_sha: orNull(z.string()),
  review: FreeForm.default(() => ({})),
  stages: z.array(Stage),
  metadata: FreeForm.default(() => ({})),
  decisions: listOf(Decision),
  obligations: listOf(ConditionalObligation),
  controls: listOf(Control),
  verification: orNull(Verification),
});
export type ExecutionPlan = z.infer<typeof ExecutionPlan>;

/** Where version 1 carries what it has no fields for: `effective_policy.contract_v2`. */
export const Envelope = z.strictObject({
  stages: z.partialRecord(StageId, StageResolution).default(() => ({})),
  controls: listOf(Control),
  obligations: listOf(ConditionalObligation),
});
