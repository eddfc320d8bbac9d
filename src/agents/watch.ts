import { StringDecoder } from 'node:string_decoder';
import { supervise } from '../process/supervise.ts';
import { LARGEST_ANSWER } from './answer.ts';
import { agentEnvironment } from './environment.ts';
import type { Interruption, Turn } from './executor.ts';
import { timedOut, wentIdle } from './failures.ts';
import { splitLines } from './lines.ts';

export interface AgentProgram {
  argv: string[];
  env?: NodeJS.ProcessEnv;
  stopSignal?: NodeJS.Signals;
  /** Comes after the turn's prompt. */
  advice?: string[];
  /** For a program that prints JSON lines. Any other output goes to the log as it is. */
  onEvent?: (line: string) => void;
  /** Whether the agent is waiting on a command of its own. Asked only while it is silent. */
  isWaiting: (pid: number) => boolean;
  /** Whether the agent has given its result, and has only to exit. */
  hasFinished: () => boolean;
  /** Whether it is plain that the agent will get nowhere. */
  isHopeless?: () => boolean;
}

export interface Watched {
  /** Why the agent was stopped before it had a result, unless it was hopeless. */
  interruption?: Interruption;
  /** How the program ended, with its last words, if it ended badly by itself. */
  fault?: { exitCode: number | null; detail: string };
}

/** Of a line that is shown, and of the last errors. */
const KEPT_BYTES = 8192;
const STACK_TRACE = /^\s+at |^Node\.js v|^\s*$/;

/** How long an agent may take to exit once it has given its result. */
export const afterResultMs = (turn: Turn): number => Math.min(10_000, turn.idleTimeoutMs);

/** Runs an agent's program on the turn's prompt, under the total, idle and after-result timers. */
export async function watchAgent(turn: Turn, program: AgentProgram): Promise<Watched> {
  const stop = new AbortController();
  const output = readOutput(turn, program);
  let activeAt = 0;
  let finishedAt: number | undefined;
  let timer: NodeJS.Timeout | undefined;

  function look(pid: number): void {
    // What an agent prints as it is being stopped is no result.
    if (stop.signal.aborted || Date.now() >= turn.deadline) return;
    const now = performance.now();
    finishedAt ??= program.hasFinished() ? now : undefined;
    if (finishedAt !== undefined) {
      if (now - finishedAt >= afterResultMs(turn)) stop.abort('lingering');
    } else if (now - activeAt >= turn.idleTimeoutMs / 4 && program.isWaiting(pid)) activeAt = now;
    else if (now - activeAt >= turn.idleTimeoutMs) stop.abort('idle');
  }

  const { reason, exitCode } = await supervise({
    argv: program.argv,
    cwd: turn.cwd,
    env: agentEnvironment({ ...program.env, PWD: turn.cwd }),
    input: [turn.prompt, ...(turn.resume ? [] : (program.advice ?? []))].join('\n\n'),
    timeoutMs: Math.max(0, turn.deadline - Date.now()),
    stopSignal: program.stopSignal,
    signal: AbortSignal.any(turn.signal ? [turn.signal, stop.signal] : [stop.signal]),
    pidFile: turn.pidFile,
    endDaemons: true,
    onSpawn(pid) {
      activeAt = performance.now();
      timer = setInterval(look, Math.min(1000, turn.idleTimeoutMs / 8), pid);
    },
    onOutput(chunk, stream) {
      activeAt = performance.now();
      output[stream](chunk);
      if (program.isHopeless?.()) stop.abort('hopeless');
    },
  }).finally(() => clearInterval(timer));
  output.flush();

  if (reason === 'exited') {
    const how = exitCode === null ? 'it was killed by a signal.' : `exit status ${exitCode}.`;
    return exitCode === 0 ? {} : { fault: { exitCode, detail: `${how} ${output.lastWords()}`.trim() } };
  }
  if (turn.signal?.aborted) return { interruption: { kind: 'aborted' } };
  if (finishedAt !== undefined || stop.signal.reason === 'hopeless') return {};
  return { interruption: reason === 'timed_out' ? timedOut(turn) : wentIdle(turn) };
}

function readOutput({ transcript }: Turn, { onEvent }: AgentProgram) {
  const lines = splitLines(LARGEST_ANSWER, (line) => (line.startsWith('{') ? onEvent?.(line) : transcript.write(line)));
  const decoder = new StringDecoder();
  let errors = '';
  return {
    stdout(chunk: Buffer): void {
      if (onEvent) lines.push(chunk);
      else {
        transcript.copy(chunk);
        const lastLine = chunk.lastIndexOf('\n', -2) + 1;
        transcript.show(chunk.toString('utf8', lastLine, lastLine + KEPT_BYTES));
      }
    },
    stderr(chunk: Buffer): void {
      transcript.copy(chunk);
      errors = (errors + decoder.write(chunk.subarray(-KEPT_BYTES))).slice(-KEPT_BYTES);
    },
    flush: lines.flush,
    lastWords(): string {
      const said = transcript.clean(errors).split('\n');
      return said
        .filter((line) => !STACK_TRACE.test(line))
        .slice(-4)
        .join(' ')
        .slice(-500);
    },
  };
}
