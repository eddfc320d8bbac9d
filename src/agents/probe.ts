import type { Agent } from '../core/config/config.ts';
import { SuretyError } from '../core/errors.ts';
import { missingProgram } from './failures.ts';
import { findMissingProgram } from './programs.ts';

export interface Probe {
  ok: boolean;
  detail: string;
  next_step?: string;
}

export function requireAgentProgram(agent: Agent, cwd: string): void {
  const program = findMissingProgram(agent, cwd);
  if (!program) return;
  const { message, next } = missingProgram(agent, program);
  throw new SuretyError('AGENT_MISSING', message, { next });
}

/** Whether the agent is installed and logged in. Calls no model. */
export async function probeAgent(agent: Agent, cwd = process.cwd()): Promise<Probe> {
  const program = findMissingProgram(agent, cwd);
  if (program) {
    const { message, next } = missingProgram(agent, program);
    return { ok: false, detail: message, next_step: next };
  }
  return { ok: true, detail: agent.run ?? agent.executor };
}
