import type * as z from 'zod';
import type { Agent } from '../core/config/config.ts';
import type { Usage } from '../core/usage.ts';
import type { Transcript } from './transcript.ts';

export interface AgentRequest<Result = unknown> {
  agent: Agent;
  stage: string;
  cwd: string;
  writable: boolean;
  prompt: string;
  /** What a `command` agent finds at SURETY_CONTEXT. */
  context: object;
  resultSchema: z.ZodType<Result>;
  /** Outside the worktree. Holds the context, result and schema files. */
  attemptDir: string;
  logFile: string;
  pidFile: string;
  /** The command lines, and prefixes of them, that a builder may run. */
  commands: string[];
  /** Values to mask in its log, besides those of the environment's secret variables. */
  secrets?: string[];
  timeoutMs: number;
  idleTimeoutMs: number;
  /** What is left of the budget. */
  budgetUsd: number;
  signal?: AbortSignal;
  onActivity?: (latestAction: string) => void;
}

export interface Failure {
  kind: 'failed';
  cause: 'missing_program' | 'login' | 'timeout' | 'idle' | 'malformed_result' | 'budget' | 'crashed';
  message: string;
  next: string;
}

export interface RateLimit {
  kind: 'rate_limited';
  /** Milliseconds since the epoch, when the provider said. */
  resetAt: number | null;
  message: string;
}

export type Interruption = RateLimit | Failure | { kind: 'aborted' };

export type AgentOutcome<Result> = { usage: Usage } & ({ kind: 'result'; result: Result } | Interruption);

/** The agent finished its turn. Nothing about `text` has been checked. */
export interface Answered {
  kind: 'answered';
  text: string | null;
  /** Lets a repair request continue the same conversation. */
  session?: string;
}

export interface Turn extends AgentRequest {
  transcript: Transcript;
  /** When the stage's time is up, a repair request included. */
  deadline: number;
  /** Set for a repair request: the conversation to continue, and what it had used by then. */
  resume?: { session: string; usage: Usage };
}

export type TurnOutcome = { usage: Usage } & (Answered | Interruption);

/** Runs one turn of an agent. Leaves no process behind, and reports what the agent does wrong without throwing. */
export type Executor = (turn: Turn) => Promise<TurnOutcome>;
