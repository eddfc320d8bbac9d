import { type Check, CONFIG_FILE } from '../config/config.ts';
import { bindCommand } from './commands.ts';
import type { ExecutionPlan, PlannedCheck } from './schema.ts';

export type ConfiguredCheck = Pick<Check, 'run' | 'level' | 'required'>;

const CONFIGURED = 'configured-';
const RUN_BY_SURETY = { executor: 'runtime', profile: 'none', context: 'project' };

const fingerprintOf = (command: string): string => bindCommand(command).slice('sha256:'.length).slice(0, 16);

export function configuredCheck(name: string, { run, level, required }: ConfiguredCheck): PlannedCheck {
  const reason = `configured in ${CONFIG_FILE}`;
  return {
    id: CONFIGURED + name,
    command: run,
    ...RUN_BY_SURETY,
    required,
    criteria: [],
    level,
    provenance: 'project',
    reason,
  };
}

/** The id of a configured check whose first id is held by an earlier command. */
export const successorId = ({ id, command }: PlannedCheck): string => `${id}-${fingerprintOf(command)}`;

/** The id comes from the command, so an agent can neither take another check's id nor put its own words in history. */
export const proposedCheckId = (command: string): string => `agent-${fingerprintOf(command)}`;

export function proposedCheck(command: string, required: boolean): PlannedCheck {
  return {
    id: proposedCheckId(command),
    command: bindCommand(command),
    ...RUN_BY_SURETY,
    required,
    criteria: [],
    level: 'test',
    provenance: 'agent',
    reason: 'proposed by an agent',
  };
}

/** No program has this command: the proof runs decide the check. */
export const HOTFIX_CHECK: PlannedCheck = {
  id: 'hotfix-reproduction',
  command: 'surety:hotfix-reproduction',
  ...RUN_BY_SURETY,
  required: true,
  criteria: [],
  level: 'test',
  provenance: 'profile',
  reason: 'a hotfix needs a test that fails on the base and passes at head',
};

/** The checks in force. A configured check that a person has replaced stays in the plan, and no longer counts. */
export function activeChecks(plan: ExecutionPlan): PlannedCheck[] {
  const superseded = [plan.effective_configuration.superseded_checks].flat();
  return plan.verification?.checks.filter(({ id }) => !superseded.includes(id)) ?? [];
}

/** A configured check's name in the config. Any other check goes by its id. */
export function checkNameOf({ id, command }: PlannedCheck): string {
  if (!id.startsWith(CONFIGURED)) return id;
  const name = id.slice(CONFIGURED.length);
  return /-[0-9a-f]{16}$/.test(name) ? name.replace(`-${fingerprintOf(command)}`, '') : name;
}
