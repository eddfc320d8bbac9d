import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { remove } from '../checks/paths.ts';
import { NO_USAGE, type Usage } from '../core/usage.ts';
import { writeJson } from '../store/files.ts';
import { projectInstructions } from './advice.ts';
import { type CodexState, readCodexLine } from './codex-events.ts';
import { permissionFlags } from './codex-permissions.ts';
import { resetTime } from './codex-reset.ts';
import type { Answered, Interruption, Turn, TurnOutcome } from './executor.ts';
import { badLogin, crashed, noCredit, rateLimited } from './failures.ts';
import { outputSchema, strictSchema } from './output-schema.ts';
import { type Watched, watchAgent } from './watch.ts';

const RATE_LIMIT = /status:? 429|usage limit|rate limit|at capacity|high demand/i;
const BAD_LOGIN = /status:? 40[13]|missing environment variable|(log|sign) ?in again|not logged in/i;
const NO_CREDIT = /quota exceeded|insufficient_quota|out of credits/i;

export async function runCodex(turn: Turn): Promise<TurnOutcome> {
  const state: CodexState = { runningCommands: new Set() };
  const schemaFile = join(turn.attemptDir, 'schema.json');
  writeJson(schemaFile, strictSchema(outputSchema(turn.resultSchema)));
  // The sandbox lets a builder write anywhere in TMPDIR, so it gets one of its own.
  const temp = mkdtempSync(join(tmpdir(), 'surety-codex-'));
  const watched = await watchAgent(turn, {
    argv: [
      ...['codex', 'exec', '--json', ...permissionFlags(turn)],
      // Otherwise it tries for ever to reach a server that is down.
      ...['-c', 'features.unbounded_connection_retries=false'],
      ...(turn.agent.model ? ['--model', turn.agent.model] : []),
      ...(turn.resume ? ['resume', turn.resume.session] : []),
      ...['--output-schema', schemaFile, '-'],
    ],
    env: { TMPDIR: temp },
    advice: projectInstructions(turn),
    onEvent: (line) => readCodexLine(line, state, turn.transcript),
    isWaiting: () => state.runningCommands.size > 0,
    hasFinished: () => state.ending !== undefined,
    isHopeless: () => isRetriedInVain(state.error ?? ''),
  }).finally(() => remove(temp));
  return { ...(watched.interruption ?? conclude(turn, state, watched)), usage: usageOf(state, turn) };
}

/** One retry of a 401 lets Codex refresh a token. Each retry of a 429 may wait a minute. */
function isRetriedInVain(error: string): boolean {
  const retries = Number(/^Reconnecting\D+(\d+)/.exec(error)?.[1]);
  return (retries > 1 && BAD_LOGIN.test(error)) || (retries > 2 && RATE_LIMIT.test(error));
}

function conclude(turn: Turn, state: CodexState, { fault }: Watched): Answered | Interruption {
  if (state.ending === 'completed') return { kind: 'answered', text: state.lastMessage ?? null, session: state.thread };
  const detail =
    state.error?.replace(/^Reconnecting\S* \S+ \((.*)\)$/s, '$1') ?? fault?.detail ?? 'it ended without a result.';
  if (NO_CREDIT.test(detail)) return noCredit('codex', detail);
  if (BAD_LOGIN.test(detail)) return badLogin('codex', detail);
  if (RATE_LIMIT.test(detail)) return rateLimited(turn, detail, resetTime(detail, new Date()));
  return crashed(turn, detail);
}

function usageOf({ usage }: CodexState, { resume }: Turn): Usage {
  if (!usage) return NO_USAGE;
  const before = resume?.usage ?? NO_USAGE;
  return {
    input_tokens: Math.max(0, usage.input_tokens - before.input_tokens),
    output_tokens: Math.max(0, usage.output_tokens - before.output_tokens),
    cost_usd: 0,
  };
}
