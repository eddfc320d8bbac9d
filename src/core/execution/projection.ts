import * as z from 'zod';
import { sha256 } from '../hash.ts';
import { canonicalJson } from './canonical-json.ts';
import { STAGE_IDS, stageEntry } from './catalog.ts';
import { CheckLevel, CiTiming, Objective, ProfileName, StagePolicy } from './choices.ts';
import { bindCommand } from './commands.ts';
import { Conclusion } from './conclusion.ts';
import { ExecutedEvidence, type ExecutionPlan, type Verification } from './schema.ts';
import { Layer, StartStage } from './settings.ts';
import { criterionIds } from './verification-rules.ts';

export const PROJECTION_VERSION = 1;

export interface Projection {
  /** Canonical JSON. */
  payload: string;
  digest: string;
}

/** Stands in for any prose. */
const WITHHELD = 'runtime';

const ORIGINS = new Set([...Layer.options, 'project', 'agent', 'run', 'dry_run', 'observed', 'recovered', 'partial']);
const CAUSES = new Set([
  '',
  'defect',
  'blocked',
  'omitted',
  'missing_tool',
  'inconclusive',
  'environment',
  'stale',
  'time_limit',
]);
const STATUSES = new Set([...Conclusion.options, ...STAGE_IDS.flatMap((id) => stageEntry(id).completes), 'AUDITED']);

const origin = (text: string): string => (ORIGINS.has(text) ? text : WITHHELD);
const token = (text: string): string => (/^[\w.:-]{1,128}$/.test(text) ? text : `ref-${sha256(text)}`);

/** Of a free-form object, only these fields are kept, and each only when it has its type. */
function allow(shape: Record<string, z.ZodType>) {
  return z.object(
    Object.fromEntries(Object.entries(shape).map(([key, field]) => [key, field.optional().catch(undefined)])),
  );
}

/** A run has few revisions, so compiling parsers for them would cost more than it saves. */
const INTERPRETED = { jitless: true };

const Commit = z.string().regex(/^[0-9a-f]{40,64}$/i);
const setting = (value: z.ZodType) => allow({ value, layer: Layer });
const KeptConfiguration = allow({
  execution_profile: setting(ProfileName),
  objective: setting(Objective),
  ci_policy: setting(CiTiming),
  stages: allow(Object.fromEntries(STAGE_IDS.map((id) => [id, allow({ policy: StagePolicy, layer: Layer })]))),
  start: allow({ from: StartStage.nullable() }),
  signals: allow({ security_sensitive: z.boolean() }),
  superseded_checks: z.array(z.string().transform(token)),
});
const KeptReview = allow({ reviewed_head_sha: Commit.nullable() });
const KeptMetadata = allow({
  verification_conclusion: Conclusion,
  ci_passed_sha: Commit,
  obligation_ids: z.array(z.string().regex(/^OBL-[\w.-]+$/i)).min(1),
});
const KeptEvidence = allow({
  ...ExecutedEvidence.shape,
  level: CheckLevel,
  command: z.string().transform(bindCommand),
});

/** The plan as history stores it: identities, closed vocabularies, numbers and hashes. It is itself a valid plan. */
export function projectExecutionPlan(plan: ExecutionPlan): Projection {
  const payload = canonicalJson({ projection_version: PROJECTION_VERSION, plan: metadataOf(plan) });
  return { payload, digest: sha256(payload) };
}

// Every field is named, and none is spread, so that a new field is withheld until someone decides otherwise.
function metadataOf(plan: ExecutionPlan): ExecutionPlan {
  return {
    contract_version: plan.contract_version,
    plan_id: plan.plan_id,
    revision: plan.revision,
    repository: plan.repository,
    work_item: plan.work_item,
    objective: token(plan.objective),
    execution_profile: token(plan.execution_profile),
    effective_configuration: KeptConfiguration.parse(plan.effective_configuration, INTERPRETED),
    effective_policy: {},
    plan_provenance: origin(plan.plan_provenance),
    base_ref: plan.base_ref,
    head_sha: plan.head_sha && token(plan.head_sha),
    review: KeptReview.parse(plan.review, INTERPRETED),
    metadata: KeptMetadata.parse({ ...plan.metadata, obligation_ids: plan.verification?.criteria.items }, INTERPRETED),
    stages: plan.stages.map((stage) => ({
      stage_id: stage.stage_id,
      obligation: stage.obligation,
      selected: stage.selected,
      state: stage.state,
      condition: WITHHELD,
      reason: WITHHELD,
      provenance: origin(stage.provenance),
      executor: stage.executor,
      depends_on: stage.depends_on,
      conclusion: stage.conclusion === null || STATUSES.has(stage.conclusion) ? stage.conclusion : WITHHELD,
      policy: stage.policy,
      policy_source: stage.policy_source && WITHHELD,
      resolution: stage.resolution,
      embedded_in: stage.embedded_in,
    })),
    decisions: plan.decisions.map(({ subject, awaits, required, provenance }) => ({
      subject,
      awaits,
      required,
      condition: WITHHELD,
      provenance: origin(provenance),
    })),
    obligations: plan.obligations.map(({ obligation_id, subject, state }) => ({
      obligation_id: token(obligation_id),
      subject,
      condition: WITHHELD,
      source: WITHHELD,
      state,
      reason: WITHHELD,
    })),
    controls: plan.controls.map((control) => ({
      control_id: control.control_id,
      requirement: control.requirement,
      resolution: control.resolution,
      condition: WITHHELD,
      reason: WITHHELD,
      provenance: origin(control.provenance),
      timing: control.timing,
      timing_source: control.timing_source && WITHHELD,
      automatic: control.automatic,
    })),
    verification: plan.verification && verificationMetadata(plan.verification),
  };
}

function verificationMetadata({ criteria, checks, results }: Verification): Verification {
  return {
    criteria: {
      provider: criteria.provider && token(criteria.provider),
      content_sha256: criteria.content_sha256 && token(criteria.content_sha256),
      status: criteria.status,
      items: criterionIds(criteria),
      reason: WITHHELD,
    },
    checks: checks.map((check) => ({
      id: token(check.id),
      command: bindCommand(check.command),
      executor: token(check.executor),
      profile: token(check.profile),
      context: token(check.context),
      required: check.required,
      criteria: check.criteria,
      level: check.level,
      provenance: origin(check.provenance),
      reason: WITHHELD,
    })),
    results: results.map(({ id, head_sha, result, evidence, cause }) => ({
      id: token(id),
      head_sha,
      result,
      evidence: evidence.map((entry) => KeptEvidence.parse(entry, INTERPRETED)),
      cause: CAUSES.has(cause) ? cause : 'unverified',
      attempts: [],
    })),
  };
}
