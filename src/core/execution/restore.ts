import * as z from 'zod';
import { sha256 } from '../hash.ts';
import { activeChecks, HOTFIX_CHECK } from './checks.ts';
import { bindCommand } from './commands.ts';
import { conform } from './conform.ts';
import { ContractError, refuseAny } from './contract-error.ts';
import { parseExecutionPlan, parseJson } from './parse.ts';
import { PROJECTION_VERSION, type Projection } from './projection.ts';
import type { ExecutionPlan } from './schema.ts';

const Stored = z.object({ projection_version: z.literal(PROJECTION_VERSION), plan: z.looseObject({}) });

/**
 * Reads a stored revision, and turns each binding back into the authorised command that has its hash.
 * A binding with no such command is refused; with `partial` it stays in place, where nothing can run it.
 */
export function restoreExecutionPlan(
  { payload, digest }: Projection,
  authorizedCommands: readonly string[],
  { partial = false } = {},
): ExecutionPlan {
  if (sha256(payload) !== digest) throw new ContractError('The stored execution plan does not match its digest.');
  const plan = parseExecutionPlan(conform(Stored, parseJson(payload), 'projection').plan);
  if (!plan.verification) return plan;
  if (!partial) {
    refuseAny(
      unboundChecks(plan, authorizedCommands).map((id) => `No authorised command has the hash of check "${id}".`),
    );
  }

  const commands = byBinding(authorizedCommands);
  const rebind = <Entry extends { command?: unknown }>(entry: Entry): Entry =>
    commands.has(entry.command) ? { ...entry, command: commands.get(entry.command) } : entry;
  const { criteria, checks, results } = plan.verification;
  const { obligation_ids, ...metadata } = plan.metadata;
  const items = conform(
    z.array(z.string()).length(criteria.items.length),
    obligation_ids ?? criteria.items,
    'obligation_ids',
  );
  const verification = {
    criteria: { ...criteria, items },
    checks: checks.map(rebind),
    results: results.map((result) => ({ ...result, evidence: result.evidence.map(rebind) })),
  };
  return { ...plan, metadata, verification };
}

/** The ids of the checks in force that none of these commands can satisfy. */
export function unboundChecks(plan: ExecutionPlan, authorizedCommands: readonly string[]): string[] {
  const commands = byBinding(authorizedCommands);
  return activeChecks(plan).flatMap(({ id, command }) => (commands.has(bindCommand(command)) ? [] : [id]));
}

const byBinding = (commands: readonly string[]) =>
  new Map<unknown, string>([HOTFIX_CHECK.command, ...commands].map((command) => [bindCommand(command), command]));
