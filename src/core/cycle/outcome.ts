import type { Halt, StopReason } from './stops.ts';

export type Outcome = 'queued' | 'running' | 'paused' | 'merged' | ReturnType<typeof outcomeOf>;

const FAILURES: StopReason[] = ['check_failed', 'agent_failed', 'workspace_violation', 'ci_failed', 'error'];

export function outcomeOf(halt: Halt | null): 'ready' | 'interrupted' | 'failed' | 'needs_human' {
  if (!halt) return 'ready';
  if (halt.reason === 'stopped') return 'interrupted';
  return FAILURES.includes(halt.reason) ? 'failed' : 'needs_human';
}

export const isUnderWay = ({ outcome }: { outcome: string }): boolean =>
  outcome === 'queued' || outcome === 'running' || outcome === 'paused';
