import * as z from 'zod';
import { parseIfValid } from '../core/parse-if-valid.ts';
import { askProgram } from './ask.ts';
import { orcaProgram } from './programs.ts';

export const HOW_TO_REACH_ORCA = 'Open Orca, add this repository to it, and start Surety from one of its terminals.';

/** Orca refused a command, or answered with something else than was expected. */
export class OrcaError extends Error {}

const Envelope = z.object({ result: z.unknown().optional(), error: z.object({ message: z.string() }).optional() });
const Status = z.object({ runtime: z.object({ state: z.string(), reachable: z.boolean() }) });

/** Starting a worker waits for the agent to come up. */
const LONGEST_CALL_MS = 120_000;

export async function callOrca<Value>(cwd: string, schema: z.ZodType<Value>, args: string[]): Promise<Value> {
  // The exit status is no guide: a start that failed exits 1 with a receipt that says why.
  const { stdout, stderr } = await askProgram([orcaProgram(), ...args, '--json'], cwd, LONGEST_CALL_MS);
  const envelope = parseIfValid(Envelope, stdout);
  const result = schema.safeParse(envelope?.result);
  if (result.success && !envelope?.error) return result.data;
  const command = args.slice(0, 2).join(' ');
  throw new OrcaError(`\`${command}\`: ${envelope?.error?.message || stderr || `unexpected answer ${stdout}`}`);
}

export async function requireOrcaReady(cwd: string): Promise<void> {
  const { runtime } = await callOrca(cwd, Status, ['status']);
  if (runtime.state !== 'ready' || !runtime.reachable) throw new OrcaError(`the app is not ready (${runtime.state}).`);
}
