import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { NO_USAGE, Usage } from '../core/usage.ts';
import { shellCommand } from '../process/supervise.ts';
import { generationsBelow, listProcesses } from '../process/table.ts';
import { readText, writeJson } from '../store/files.ts';
import { LARGEST_ANSWER, parseIfValid } from './answer.ts';
import type { Turn, TurnOutcome } from './executor.ts';
import { crashed, nameOf } from './failures.ts';
import { watchAgent } from './watch.ts';

/** EX_TEMPFAIL of sysexits.h. */
const TRY_LATER = 75;
const NOT_FOUND = 127;
/** A child that uses no processor time may be waiting or hung. It gets this many idle timeouts to show which. */
const PATIENCE = 8;

/** What a result file may hold besides the stage's result. */
const ResultFile = z.looseObject({
  usage: Usage.catch(NO_USAGE),
  reset_at: z.iso.datetime({ offset: true }).optional().catch(undefined),
});

export async function runCommand(turn: Turn): Promise<TurnOutcome> {
  const contextFile = join(turn.attemptDir, 'context.json');
  const resultFile = join(turn.attemptDir, 'result.json');
  writeJson(contextFile, turn.context);
  rmSync(resultFile, { force: true, recursive: true });
  const isTooLarge = () => (statSync(resultFile, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_ANSWER;
  const readResult = () => (isTooLarge() ? null : readText(resultFile));

  const { interruption, fault } = await watchAgent(turn, {
    // Some shells hand their process over to a last command. This keeps the agent a child on all of them.
    argv: shellCommand(`${turn.agent.run}\nexit $?`),
    env: { SURETY_STAGE: turn.stage, SURETY_CONTEXT: contextFile, SURETY_RESULT: resultFile },
    onLine: turn.transcript.act,
    isWaiting: watchChildren(turn.idleTimeoutMs * (PATIENCE - 1)),
    hasFinished: () => parseIfValid(ResultFile, readResult()) !== undefined,
  });

  const text = readResult();
  const file = parseIfValid(ResultFile, text);
  const { usage, reset_at, ...result } = file ?? { usage: NO_USAGE };
  if (interruption) return { ...interruption, usage };
  if (fault?.exitCode === TRY_LATER) {
    const message = `${nameOf(turn.agent)} is rate limited: ${fault.detail}`;
    return { kind: 'rate_limited', resetAt: reset_at ? Date.parse(reset_at) : null, message, usage };
  }
  if (fault?.exitCode === NOT_FOUND) return { ...crashed(turn, fault.detail), cause: 'missing_program', usage };
  if (fault) return { ...crashed(turn, fault.detail), usage };
  if (isTooLarge()) return { ...crashed(turn, `its result is over ${LARGEST_ANSWER >> 20} MB.`), usage };
  return { kind: 'answered', text: file ? JSON.stringify(result) : text, usage };
}

/** Tells whether the agent under a shell has children, and they did anything within the last `quietMs`. */
function watchChildren(quietMs: number): (shell: number) => boolean {
  let seen = '';
  let changedAt = 0;
  return (shell) => {
    const [, ...children] = generationsBelow([shell], listProcesses());
    const state = JSON.stringify(children);
    if (state !== seen) [seen, changedAt] = [state, performance.now()];
    return children.length > 0 && performance.now() - changedAt < quietMs;
  };
}
