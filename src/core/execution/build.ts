import { CONFIG_FILE, type ExecutionSettings } from '../config/config.ts';
import { inWords } from '../words.ts';
import { buildDecisions, buildObligations, buildStages, type StageFacts } from './build-stages.ts';
import { type ConfiguredCheck, configuredCheck, HOTFIX_CHECK } from './checks.ts';
import { bindCommand } from './commands.ts';
import { ContractError } from './contract-error.ts';
import { type CriteriaSource, criteriaOf, linkCriteria } from './criteria.ts';
import { OBJECTIVES, PROFILES } from './profiles.ts';
import { checkStructure } from './rules.ts';
import { CONTRACT_VERSION, type Control, type ExecutionPlan } from './schema.ts';
import { type Invocation, resolveSettings, type Settings } from './settings.ts';

export interface PlanRequest extends StageFacts {
  planId: string;
  repository: string;
  workItem: string;
  /** A dry run shows each command. The plan of a real run is stored, so it holds only their bindings. */
  provenance: 'dry_run' | 'run';
  baseRef: string | null;
  execution: ExecutionSettings;
  invocation: Invocation;
  hasCodeHost: boolean;
  criteria: CriteriaSource;
  /** By their names in the config. */
  checks: Record<string, ConfiguredCheck>;
}

/** The first revision of a plan, or one error that lists every conflict in the settings. */
export function buildExecutionPlan(request: PlanRequest): ExecutionPlan {
  const { settings, conflicts } = resolveSettings(request.execution, request.invocation);
  conflicts.push(...projectConflicts(settings, request));
  if (conflicts.length > 0) {
    const next = `Change the options or \`execution\` in ${CONFIG_FILE}, and check the result with \`surety run --dry-run\`.`;
    throw new ContractError(conflicts, { code: 'EXECUTION_CONFLICT', next });
  }

  const profile = settings.execution_profile.value;
  const stages = buildStages(settings, request);
  const checks = Object.entries(request.checks)
    .map(([name, check]) => configuredCheck(name, check))
    .concat(profile === 'hotfix' ? [HOTFIX_CHECK] : [])
    .map((check) => (request.provenance === 'dry_run' ? check : { ...check, command: bindCommand(check.command) }));
  const plan: ExecutionPlan = {
    contract_version: CONTRACT_VERSION,
    plan_id: request.planId,
    revision: 1,
    repository: request.repository,
    work_item: request.workItem,
    objective: settings.objective.value,
    execution_profile: profile,
    effective_configuration: settings,
    effective_policy: {
      profile_intent: PROFILES[profile].intent,
      objective_requirements: { ...OBJECTIVES[settings.objective.value] },
      layers: ['default', 'profile', 'repository', 'invocation'],
    },
    plan_provenance: request.provenance,
    base_ref: request.baseRef,
    head_sha: null,
    review: {},
    stages,
    metadata: {},
    decisions: buildDecisions(stages),
    obligations: buildObligations(settings),
    controls: buildControls(settings, request.hasCodeHost),
    verification: linkCriteria({ criteria: criteriaOf(request.criteria), checks, results: [] }),
  };
  checkStructure(plan);
  return plan;
}

function* projectConflicts(
  { objective, execution_profile, stages }: Settings,
  request: PlanRequest,
): Generator<string> {
  if (objective.value === 'merge_ready' && !request.hasCodeHost) {
    yield `Objective merge_ready (${objective.source}) needs CI, but ${CONFIG_FILE} sets no code_host.`;
  }
  const runsTests = Object.values(request.checks).some(({ level }) => level !== 'static');
  if (execution_profile.value === 'hotfix' && !runsTests) {
    yield `Profile hotfix needs a test that fails on the base, but no check in ${CONFIG_FILE} runs tests.`;
  }
  if (stages.rereview.policy === 'disabled' && request.invocation.from === 'resolve') {
    yield `rereview is disabled (${stages.rereview.source}), but a run from resolve has no other review.`;
  }
}

function buildControls({ objective, ci_policy }: Settings, hasCodeHost: boolean): Control[] {
  const wanted = OBJECTIVES[objective.value];
  const control = (
    control_id: Control['control_id'],
    requirement: Control['requirement'],
    condition: string,
  ): Control => ({
    control_id,
    requirement,
    resolution: requirement === 'not_required' ? 'not_applicable' : 'resolved',
    condition,
    reason: `${inWords(requirement)} under objective ${objective.value}`,
    provenance: objective.layer,
    timing: null,
    timing_source: null,
    automatic: false,
  });
  const ci = control('ci', hasCodeHost ? wanted.ci : 'not_required', 'the change is published to a code host');
  return [
    {
      ...ci,
      timing: ci_policy.value,
      timing_source: ci_policy.source,
      ...(!hasCodeHost && { reason: 'no code_host is set' }),
    },
    control('merge', wanted.merge, 'a person merges the change'),
  ];
}
