import { mkdirSync } from 'node:fs';
import type { Agent } from '../core/config/config.ts';
import { addUsage, NO_USAGE } from '../core/usage.ts';
import { readAnswer } from './answer.ts';
import type { AgentOutcome, AgentRequest, Executor, Turn } from './executor.ts';
import { malformedResult, missingProgram, overBudget } from './failures.ts';
import { findMissingProgram } from './programs.ts';
import { openTranscript } from './transcript.ts';

export type { AgentOutcome, AgentRequest } from './executor.ts';

const EXECUTORS: Record<Agent['executor'], () => Promise<Executor>> = {
  command: async () => (await import('./command.ts')).runCommand,
  claude: async () => (await import('./claude.ts')).runClaude,
  codex: async () => (await import('./codex.ts')).runCodex,
  orca: async () => (await import('./orca.ts')).runOrca,
};

/** Has an agent do one stage. Whatever the agent does, the answer is an outcome and no process is left. */
export async function runAgent<Result>(request: AgentRequest<Result>): Promise<AgentOutcome<Result>> {
  const missing = findMissingProgram(request.agent, request.cwd);
  if (missing) return { ...missingProgram(request.agent, missing), usage: NO_USAGE };
  if (request.budgetUsd <= 0) return { ...overBudget(request), usage: NO_USAGE };

  const execute = await EXECUTORS[request.agent.executor]();
  mkdirSync(request.attemptDir, { recursive: true });
  const transcript = openTranscript(request);
  try {
    const outcome = await askWithOneRepair(execute, {
      ...request,
      transcript,
      deadline: Date.now() + request.timeoutMs,
    });
    if ('message' in outcome) transcript.write(outcome.message);
    return 'message' in outcome ? { ...outcome, message: transcript.clean(outcome.message) } : outcome;
  } finally {
    transcript.close();
  }
}

async function askWithOneRepair<Result>(
  execute: Executor,
  turn: Turn & AgentRequest<Result>,
): Promise<AgentOutcome<Result>> {
  const first = await execute(turn);
  if (first.kind !== 'answered') return first;
  const reading = readAnswer<Result>(first.text, turn.resultSchema);
  if ('result' in reading) return { kind: 'result', result: reading.result, usage: first.usage };

  const budgetUsd = turn.budgetUsd - first.usage.cost_usd;
  if (budgetUsd <= 0) return { ...overBudget(turn), usage: first.usage };
  turn.transcript.act(`Asking for a corrected result: ${reading.complaint}`);
  const demand = `Your result was refused: ${reading.complaint}\nKeep the work that is done, and give the corrected result.`;
  const second = await execute({
    ...turn,
    budgetUsd,
    prompt: first.session ? demand : `${turn.prompt}\n\n${demand}\n`,
    resume: first.session ? { session: first.session, usage: first.usage } : undefined,
  });
  const usage = addUsage(first.usage, second.usage);
  if (second.kind !== 'answered') return { ...second, usage };
  const repaired = readAnswer<Result>(second.text, turn.resultSchema);
  if ('result' in repaired) return { kind: 'result', result: repaired.result, usage };
  return { ...malformedResult(turn, repaired.complaint), usage };
}
