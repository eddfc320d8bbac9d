import { CONFIG_FILE } from '../config/config.ts';
import { withDependencies } from './build-stages.ts';
import { activeChecks } from './checks.ts';
import { ContractError } from './contract-error.ts';
import type { Receipt } from './receipt.ts';
import { mergeVerification, withPassesStale } from './reconcile-checks.ts';
import { unboundChecks } from './restore.ts';
import { revise } from './rules.ts';
import type { ExecutionPlan, Stage } from './schema.ts';
import { canSelect, reopened } from './stages.ts';
import { verificationOf } from './verification.ts';

export interface Reconciled {
  plan: ExecutionPlan;
  /** With `partial`, no earlier check counts as passed. */
  provenance: 'recovered' | 'partial';
  /** Why it is partial. */
  reasons: string[];
}

interface Surroundings {
  /** Agents' commands, or their bindings, that `allowed_commands` authorises today. */
  authorizedCommands?: readonly string[];
  /** From trusted authors. */
  receipts?: readonly Receipt[];
}

/** Continues the stored plan under the one that today's config and spec give. `stored` is null when history is lost. */
export function reconcileExecutionPlan(
  stored: ExecutionPlan | null,
  rebuilt: ExecutionPlan,
  { authorizedCommands = [], receipts = [] }: Surroundings = {},
): Reconciled {
  if (!stored?.verification) {
    const plan = { ...rebuilt, plan_provenance: 'partial' };
    return { plan, provenance: 'partial', reasons: ['no earlier revision could be read'] };
  }
  refuseLowering(stored, rebuilt);
  const today = verificationOf(rebuilt);
  const { verification, superseded } = mergeVerification(stored.verification, today, activeChecks(stored));
  const stages = withDependencies(rebuilt.stages.map((fresh) => continued(fresh, stored, rebuilt)));
  const merged: ExecutionPlan = {
    ...rebuilt,
    plan_id: stored.plan_id,
    head_sha: stored.head_sha,
    review: stored.review,
    metadata: stored.metadata,
    effective_configuration: { ...rebuilt.effective_configuration, superseded_checks: superseded },
    stages,
    decisions: rebuilt.decisions.filter(({ subject }) =>
      stages.some((stage) => stage.stage_id === subject && !stage.selected),
    ),
    obligations: rebuilt.obligations.map(
      (fresh) =>
        stored.obligations.find((old) => old.obligation_id === fresh.obligation_id && old.state === 'applies') ?? fresh,
    ),
    verification,
  };

  const unbound = unboundChecks(merged, [...today.checks.map(({ command }) => command), ...authorizedCommands]);
  const doubts = {
    'the execution settings changed': settingsKey(stored) !== settingsKey(rebuilt),
    'the spec changed': criteriaKey(stored) !== criteriaKey(merged),
    'the configured checks changed': checksKey(stored) !== checksKey(merged),
    [`no authorised command matches ${unbound.join(', ')}`]: unbound.length > 0,
    'a receipt names a later revision than history holds': receipts.some(
      ({ plan_id, revision = 0 }) => plan_id === stored.plan_id && revision > stored.revision,
    ),
  };
  const reasons = Object.keys(doubts).filter((reason) => doubts[reason]);
  const provenance = reasons.length > 0 ? 'partial' : 'recovered';
  const distrust = provenance === 'partial' && {
    ...reopened(merged, ['verify']),
    verification: withPassesStale(verification),
  };
  return { plan: revise(stored, { ...merged, ...distrust, plan_provenance: provenance }), provenance, reasons };
}

function refuseLowering(stored: ExecutionPlan, rebuilt: ExecutionPlan): void {
  const dropped = stored.stages.filter(({ stage_id, obligation, policy, resolution }) => {
    const wasRequired = obligation === 'required' || (policy === 'required' && resolution === 'pending');
    return wasRequired && !canSelect(rebuilt, stage_id);
  });
  if (dropped.length === 0) return;
  throw new ContractError(
    dropped.map(
      ({ stage_id }) => `Stage "${stage_id}" was required earlier in this cycle, and cannot be disabled now.`,
    ),
    {
      code: 'EXECUTION_CONFLICT',
      next: `Restore \`execution\` in ${CONFIG_FILE}, or clean the feature and run it afresh.`,
    },
  );
}

/** Today's policy, with the progress made and the requirements incurred so far. */
function continued(fresh: Stage, stored: ExecutionPlan, rebuilt: ExecutionPlan): Stage {
  const old = stored.stages.find(({ stage_id }) => stage_id === fresh.stage_id);
  if (!old?.selected || !canSelect(rebuilt, fresh.stage_id)) return fresh;
  const done = old.state === 'completed';
  // Unfinished work that only the settings asked for goes when a person accepts the manifest, or starts later.
  const unwanted = fresh.resolution === 'not_applicable' || (!fresh.selected && old.obligation === 'optional');
  if (!done && unwanted && old.provenance !== 'observed') return fresh;
  return {
    ...fresh,
    selected: true,
    resolution: 'resolved',
    obligation: old.obligation === 'required' || fresh.policy === 'required' ? 'required' : fresh.obligation,
    state: done ? 'completed' : 'planned',
    ...(done && { conclusion: old.conclusion, executor: old.executor }),
    ...(!fresh.selected && { reason: old.reason, provenance: old.provenance }),
  };
}

const settingsKey = (plan: ExecutionPlan): string =>
  [plan.objective, plan.execution_profile, ...plan.stages.map(({ policy }) => policy)].join();

function criteriaKey(plan: ExecutionPlan): string {
  const { content_sha256, items } = verificationOf(plan).criteria;
  return `${content_sha256} ${items.length}`;
}

const checksKey = (plan: ExecutionPlan): string =>
  activeChecks(plan)
    .map(({ id, required }) => `${id} ${required}`)
    .join();
