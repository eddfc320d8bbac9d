import { join } from 'node:path';
import { endOrphan, shellCommand } from '../process/supervise.ts';
import { generationsBelow, listProcesses } from '../process/table.ts';
import { writeJson } from '../store/files.ts';
import { LARGEST_ANSWER, readAnswer } from './answer.ts';
import type { Turn, TurnOutcome } from './executor.ts';
import { crashed, rateLimited } from './failures.ts';
import { resultFileOf } from './result-file.ts';
import { watchAgent } from './watch.ts';

/** EX_TEMPFAIL of sysexits.h. */
const TRY_LATER = 75;
const NOT_FOUND = 127;
/** A child that uses no processor time may be waiting or hung. It gets this many idle timeouts to show which. */
const PATIENCE = 8;

export async function runCommand(turn: Turn): Promise<TurnOutcome> {
  const resultFile = resultFileOf(turn);
  // If Surety crashed during this attempt, the agent may have finished alone.
  await endOrphan(turn.pidFile);
  const left = resultFile.read();
  if ('result' in readAnswer(left.text, turn.resultSchema))
    return { kind: 'answered', text: left.text, usage: left.usage };
  resultFile.remove();

  const contextFile = join(turn.attemptDir, 'context.json');
  writeJson(contextFile, turn.context);
  const { interruption, fault } = await watchAgent(turn, {
    // Some shells hand their process over to a last command. This keeps the agent a child on all of them.
    argv: shellCommand(`${turn.agent.run}\nexit $?`),
    env: { SURETY_STAGE: turn.stage, SURETY_CONTEXT: contextFile, SURETY_RESULT: resultFile.path },
    isWaiting: watchChildren(turn.idleTimeoutMs * (PATIENCE - 1)),
    hasFinished: () => resultFile.read().isWhole,
  });

  const { text, usage, resetAt, isTooLarge } = resultFile.read();
  if (!interruption && !fault && !isTooLarge) return { kind: 'answered', text, usage };
  resultFile.remove();
  if (interruption) return { ...interruption, usage };
  if (fault?.exitCode === TRY_LATER) return { ...rateLimited(turn, fault.detail, resetAt), usage };
  if (fault?.exitCode === NOT_FOUND) return { ...crashed(turn, fault.detail), cause: 'missing_program', usage };
  return { ...crashed(turn, fault?.detail ?? `its result is over ${LARGEST_ANSWER >> 20} MB.`), usage };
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
