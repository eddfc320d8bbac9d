import type { Usage } from '../core/usage.ts';
import { projectInstructions } from './advice.ts';
import { type ClaudeState, readClaudeLine } from './claude-events.ts';
import { permissionFlags } from './claude-permissions.ts';
import type { Answered, Interruption, Turn, TurnOutcome } from './executor.ts';
import { badLogin, crashed, noCredit, overBudget, rateLimited } from './failures.ts';
import { outputSchema } from './output-schema.ts';
import { type Watched, watchAgent } from './watch.ts';

/** By itself Claude Code retries these for three minutes. One retry of a 401 lets it refresh a token. */
const RETRIES_WORTH_WAITING_FOR: Record<number, number> = { 401: 1, 403: 1, 429: 2 };
const OVERLOADED = 529;

export async function runClaude(turn: Turn): Promise<TurnOutcome> {
  const state: ClaudeState = { runningTools: new Set() };
  const mayRun = `You may run commands that only read, and those that start with one of these:\n${turn.commands.join('\n')}`;
  const watched = await watchAgent(turn, {
    argv: [
      // Partial messages show that a long answer is still coming.
      ...['claude', '-p', '--output-format', 'stream-json', '--verbose', '--include-partial-messages'],
      ...['--json-schema', JSON.stringify(outputSchema(turn.resultSchema))],
      ...['--max-budget-usd', String(turn.budgetUsd)],
      ...permissionFlags(turn),
      ...(turn.agent.model ? ['--model', turn.agent.model] : []),
      ...(turn.resume ? ['--resume', turn.resume.session] : []),
    ],
    env: {
      // Set when Surety was itself started from Claude Code. This is a session of its own.
      CLAUDECODE: undefined,
      // Otherwise "@/any/path" in a spec or an issue puts that file into the prompt, whatever the permissions.
      CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    },
    // It reports what it has spent after SIGINT, and not after SIGTERM.
    stopSignal: 'SIGINT',
    advice: [...projectInstructions(turn), ...(turn.writable && turn.commands.length > 0 ? [mayRun] : [])],
    onEvent: (line) => readClaudeLine(line, state, turn.transcript),
    isWaiting: () => state.runningTools.size > 0,
    hasFinished: () => state.result !== undefined,
    isHopeless: () =>
      (state.retry?.attempt ?? 0) > (RETRIES_WORTH_WAITING_FOR[state.retry?.error_status ?? 0] ?? Infinity),
  });
  return { ...(watched.interruption ?? conclude(turn, state, watched)), usage: usageOf(state, turn) };
}

function conclude(
  turn: Turn,
  { result, retry, error, resetAt }: ClaudeState,
  { fault }: Watched,
): Answered | Interruption {
  // A model that never gave structured output, or never a valid one, gets the repair request.
  if (result && (!result.is_error || result.subtype === 'error_max_structured_output_retries')) {
    return { kind: 'answered', text: JSON.stringify(result.structured_output) ?? null, session: result.session_id };
  }
  if (result?.subtype === 'error_max_budget_usd') return overBudget(turn);

  const status = result?.api_error_status ?? retry?.error_status;
  const detail =
    result?.result ||
    (retry && `${retry.error} (status ${retry.error_status ?? 'none'}).`) ||
    result?.errors.join(' ') ||
    fault?.detail ||
    'it ended without a result.';
  if (status === 429 || status === OVERLOADED || error === 'rate_limit')
    return rateLimited(turn, detail, resetAt ?? null);
  if (error === 'billing_error') return noCredit('claude', detail);
  if (status === 401 || status === 403 || error === 'authentication_failed') return badLogin('claude', detail);
  return crashed(turn, detail);
}

function usageOf({ result }: ClaudeState, { resume }: Turn): Usage {
  const { output_tokens = 0, ...input } = result?.usage ?? {};
  return {
    input_tokens: Object.values<number>(input).reduce((sum, tokens) => sum + tokens, 0),
    output_tokens,
    // After a resume the cost is the whole conversation's, though the tokens are this run's.
    cost_usd: Math.max(0, (result?.total_cost_usd ?? 0) - (resume?.usage.cost_usd ?? 0)),
  };
}
