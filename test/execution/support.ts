import { parseConfig } from '../../src/core/config/config.ts';
import { buildExecutionPlan, type PlanRequest } from '../../src/core/execution/build.ts';
import type { StageId } from '../../src/core/execution/catalog.ts';
import { ContractError } from '../../src/core/execution/contract-error.ts';
import type { ExecutionPlan } from '../../src/core/execution/schema.ts';
import type { Invocation } from '../../src/core/execution/settings.ts';
import { completeStage, moveHead } from '../../src/core/execution/stages.ts';
import { recordResult } from '../../src/core/execution/verification.ts';

export const HEAD = 'a'.repeat(40);
export const NEXT_HEAD = 'b'.repeat(40);

/** A plan built from `surety.yaml` (given as an object) and the command line. */
export function build(invocation: Invocation = {}, yaml: object = {}, request: Partial<PlanRequest> = {}) {
  const config = parseConfig(JSON.stringify({ checks: { test: { run: 'npm test' } }, ...yaml }));
  return buildExecutionPlan({
    planId: 'plan-1',
    repository: 'acme/shop',
    workItem: 'pricing',
    provenance: 'run',
    baseRef: 'main',
    execution: config.execution,
    invocation,
    hasCodeHost: config.code_host !== undefined,
    executors: { plan: 'claude', implement: 'claude', review: 'codex' },
    manifestVerified: true,
    criteria: { specSha256: '1'.repeat(64), obligationIds: ['OBL-aaaa', 'OBL-bbbb'] },
    checks: config.checks,
    ...request,
  });
}

export function record(plan: ExecutionPlan, id: string, result: 'pass' | 'fail') {
  const evidence = [{ exit_code: result === 'pass' ? 0 : 1, executed: 3 }];
  return recordResult(plan, { id, head_sha: plan.head_sha, result, evidence });
}

export const complete = (plan: ExecutionPlan, conclusions: Partial<Record<StageId, string>>) =>
  Object.entries(conclusions).reduce((next, [id, status]) => completeStage(next, id as StageId, status), plan);

/** Planned, implemented and verified on HEAD. */
export function verified(plan = build()) {
  const implemented = moveHead(complete(plan, { plan: 'PLANNED', implement: 'IMPLEMENTED' }), HEAD);
  return completeStage(record(implemented, 'configured-test', 'pass'), 'verify', 'verified');
}

export const reviewed = (plan = build()) => completeStage(verified(plan), 'review', 'APPROVED');

export const selectedOf = (plan: ExecutionPlan) => plan.stages.filter((s) => s.selected).map((s) => s.stage_id);

/** The ContractError that `action` throws. */
export function refusal(action: () => unknown): ContractError {
  try {
    action();
  } catch (error) {
    if (error instanceof ContractError) return error;
    throw error;
  }
  throw new Error('Nothing was refused.');
}

// Documents as another writer would give them: required keys only.

export const stage = (stage_id: string, fields: object = {}) => ({
  stage_id,
  obligation: 'optional',
  selected: true,
  state: 'planned',
  condition: 'always',
  reason: 'wanted',
  provenance: 'test',
  ...fields,
});
export const omitted = (id: string, fields: object = {}) =>
  stage(id, { selected: false, state: 'not_selected', ...fields });
export const pending = (id: string, fields: object = {}) => omitted(id, { resolution: 'pending', ...fields });

export const decision = (subject: string, fields: object = {}) => ({
  subject,
  awaits: 'diff',
  required: false,
  condition: 'a signal',
  provenance: 'test',
  ...fields,
});

export const obligation = (subject: string, state = 'applies') => ({
  obligation_id: 'rule',
  subject,
  condition: 'a signal',
  source: 'test',
  state,
});

export const control = (control_id: string, fields: object = {}) => ({
  control_id,
  requirement: 'optional',
  resolution: 'resolved',
  condition: 'always',
  reason: 'wanted',
  provenance: 'test',
  ...fields,
});

export const check = (fields: object = {}): any => ({
  id: 'unit',
  command: 'npm test',
  executor: 'codex',
  profile: 'coder',
  context: 'project',
  required: true,
  criteria: ['AC-1'],
  ...fields,
});

export const criteria = { provider: 'github', content_sha256: '', status: 'evaluable', items: ['Login works'] };

export const document = (fields: object = {}) => ({
  contract_version: 3,
  plan_id: 'plan-1',
  revision: 1,
  repository: 'acme/shop',
  work_item: '7',
  objective: 'local_change',
  execution_profile: 'custom',
  effective_configuration: {},
  effective_policy: {},
  plan_provenance: 'test',
  stages: [stage('implement')],
  ...fields,
});
