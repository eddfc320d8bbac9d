import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { NO_USAGE } from '../core/usage.ts';
import { readText, writeAtomically } from '../store/files.ts';
import type { Interruption, Turn, TurnOutcome } from './executor.ts';
import { crashed, timedOut, wentIdle } from './failures.ts';
import { callOrca, HOW_TO_REACH_ORCA, OrcaError, requireOrcaReady } from './orca-client.ts';
import { outputSchema } from './output-schema.ts';
import { resultFileOf } from './result-file.ts';
import { afterResultMs } from './watch.ts';

const Id = z.object({ id: z.string() });
const Receipt = z.object({ dispatchId: z.string(), state: z.string(), lastError: z.string().nullish() });
const Shown = z.object({ worker: z.object({ state: z.string() }) });
const Block = z.object({ type: z.string(), text: z.string().optional(), name: z.string().optional() });
const Output = z.object({
  cursor: z.string().nullish(),
  transcript: z.object({ messages: z.array(z.object({ blocks: z.array(Block) })) }).optional(),
  terminal: z.object({ tail: z.array(z.string()) }).optional(),
});

const SETTLED = ['succeeded', 'failed', 'stopped', 'abandoned'];
const SLOWEST_POLL_MS = 3000;

const orchestrate = <Value>(turn: Turn, schema: z.ZodType<Value>, ...args: string[]) =>
  callOrca(turn.cwd, schema, ['orchestration', ...args]);

/** Orca supervises the worker, so the stage is a task to hand over, watch and, if need be, stop. */
export async function runOrca(turn: Turn): Promise<TurnOutcome> {
  const resultFile = resultFileOf(turn);
  // A worker outlives a Surety that crashes. This record lets the next one stop it.
  const record = `${turn.pidFile}.orca`;
  async function endWorker(verb: 'worker-stop' | 'worker-release'): Promise<void> {
    const dispatch = readText(record);
    if (!dispatch) return;
    await orchestrate(turn, z.unknown(), verb, '--dispatch', dispatch).catch(({ message }) =>
      turn.transcript.write(message),
    );
    rmSync(record, { force: true });
  }

  try {
    await requireOrcaReady(turn.cwd);
    await endWorker('worker-stop');
    resultFile.remove();
    const { dispatchId, state, lastError } = await startWorker(turn, resultFile.path);
    writeAtomically(record, dispatchId);
    if (state === 'failed') throw new OrcaError(`the worker did not start: ${lastError}`);

    const ending = await watchWorker(turn, dispatchId, () => resultFile.read().isWhole);
    if (typeof ending !== 'string') return { ...ending, usage: NO_USAGE };
    if (ending === 'succeeded' || ending === 'failed') await endWorker('worker-release');
    if (ending !== 'succeeded' && ending !== 'lingering') {
      return { ...crashed(turn, `its worker ended as ${ending}.`), usage: NO_USAGE };
    }
    return { kind: 'answered', text: resultFile.read().text, usage: NO_USAGE };
  } catch (error) {
    if (!(error instanceof OrcaError)) throw error;
    return { ...crashed(turn, error.message), next: HOW_TO_REACH_ORCA, usage: NO_USAGE };
  } finally {
    await endWorker('worker-stop');
  }
}

let findingRun: Promise<string> | undefined;

/** A terminal coordinates one Orca run at a time, so features that work side by side have to share it. */
function sharedRun(turn: Turn): Promise<string> {
  findingRun ??= orchestrate(turn, z.object({ run: Id }), 'run-current')
    .catch(() => orchestrate(turn, z.object({ run: Id }), 'run-create', '--objective', 'Surety'))
    .then(({ run }) => run.id)
    .finally(() => (findingRun = undefined));
  return findingRun;
}

async function startWorker(turn: Turn, resultFile: string): Promise<z.infer<typeof Receipt>> {
  // A prompt can be longer than an argument may be.
  const promptFile = join(turn.attemptDir, 'prompt.md');
  const schema = JSON.stringify(outputSchema(turn.resultSchema));
  writeAtomically(promptFile, `${turn.prompt}\n\nYour answer is one JSON object of this schema:\n${schema}\n`);
  const spec = `Surety: ${turn.stage}\nDo what ${promptFile} says.\nWrite your answer to ${resultFile} and then report that you are done.`;

  const run = ['--run', await sharedRun(turn)];
  const { task } = await orchestrate(turn, z.object({ task: Id }), 'task-create', ...run, '--spec', spec);
  const { agent = 'claude', model } = turn.agent;
  const launch = ['--worktree', `path:${turn.cwd}`, '--agent', agent, ...(model ? ['--model', model] : [])];
  return orchestrate(turn, Receipt, 'worker-start', ...run, '--task', task.id, ...launch);
}

/** The worker's last state, or why it has to be stopped. Never calls `check`, which would take the user's mail. */
async function watchWorker(turn: Turn, dispatch: string, hasResult: () => boolean): Promise<string | Interruption> {
  let cursor: string | null | undefined;
  let isWaiting = false;
  let activeAt = Date.now();
  let finishedAt: number | undefined;
  for (let pause = 50; ; pause = Math.min(pause * 2, SLOWEST_POLL_MS, turn.idleTimeoutMs / 4)) {
    const { worker } = await orchestrate(turn, Shown, 'worker-show', '--dispatch', dispatch);
    const from = cursor ? ['--cursor', cursor] : [];
    // Orca refuses a cursor once the output has another source; the next read starts afresh.
    const output = await orchestrate(turn, Output, 'worker-read', '--dispatch', dispatch, ...from).catch(() => null);
    cursor = output?.cursor;
    const blocks = output?.transcript?.messages.flatMap((message) => message.blocks) ?? [];
    const lines = output?.terminal?.tail ?? blocks.map(({ text, name }) => text ?? name ?? '');
    for (const line of lines.filter(Boolean)) turn.transcript.act(line);
    if (lines.length > 0) isWaiting = blocks.at(-1)?.type === 'tool-call';
    if (SETTLED.includes(worker.state)) return worker.state;

    const now = Date.now();
    if (lines.length > 0 || isWaiting) activeAt = now;
    finishedAt ??= hasResult() ? now : undefined;
    if (turn.signal?.aborted) return { kind: 'aborted' };
    if (finishedAt && now - finishedAt >= afterResultMs(turn)) return 'lingering';
    if (now >= turn.deadline) return timedOut(turn);
    if (!finishedAt && now - activeAt >= turn.idleTimeoutMs) return wentIdle(turn);
    await sleep(pause, undefined, { signal: turn.signal }).catch(() => {});
  }
}
