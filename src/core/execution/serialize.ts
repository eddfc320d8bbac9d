import { conform } from './conform.ts';
import { ContractError, refuseAny } from './contract-error.ts';
import { ContractVersion, parseExecutionPlan, pendingFaults } from './parse.ts';
import { CONTRACT_VERSION, type ExecutionPlan } from './schema.ts';

type Document = Record<string, unknown>;

/** Validates a plan and writes it as a plain JSON object. An older version is refused whenever it would lose anything. */
export function serializeExecutionPlan(plan: ExecutionPlan, version: number = CONTRACT_VERSION): Document {
  conform(ContractVersion, version, 'version');
  const valid: ExecutionPlan = JSON.parse(JSON.stringify(parseExecutionPlan(plan)));
  if (version === CONTRACT_VERSION) return valid;
  const { verification, ...second } = valid;
  const next = `Write the plan as version ${CONTRACT_VERSION}.`;
  if (verification) throw new ContractError(`Version ${version} cannot hold the plan's verification.`, { next });
  if (version === 2) return { ...second, contract_version: 2 };

  refuseAny(pendingFaults(valid));
  if ('contract_v2' in valid.effective_policy) {
    throw new ContractError('effective_policy.contract_v2 is taken, and version 1 reserves it.', { next });
  }
  return asVersion1(second);
}

function asVersion1({ decisions: _, obligations, controls, ...plan }: Omit<ExecutionPlan, 'verification'>): Document {
  const carried: Document = {};
  const stages = plan.stages.map(({ policy, policy_source, resolution, embedded_in, ...stage }) => {
    if (policy !== null || resolution !== 'resolved' || embedded_in !== null) {
      carried[stage.stage_id] = { policy, policy_source, resolution, embedded_in };
    }
    return stage;
  });
  const parts = Object.entries({ stages: carried, controls, obligations }).filter(
    ([, part]) => Object.keys(part).length > 0,
  );
  const envelope = parts.length > 0 ? { contract_v2: Object.fromEntries(parts) } : {};
  return { ...plan, contract_version: 1, effective_policy: { ...plan.effective_policy, ...envelope }, stages };
}
