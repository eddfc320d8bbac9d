import type { AgentStage } from '../execution/catalog.ts';
import type { Halt } from './stops.ts';

export interface AgentStep {
  kind: 'agent';
  attempt_id: string;
  stage: AgentStage;
  /** The stage's own agent is rate limited. */
  fallback: boolean;
}

/** A step with effects. Its start is recorded, and after a crash it is performed again under the same id. */
export type Attempt = AgentStep | { kind: 'verify' | 'sync' | 'publish' | 'ci'; attempt_id: string };

export interface FinishStep {
  kind: 'finish';
  /** Null when the feature is ready. */
  halt: Halt | null;
}

export type TurnKind = 'dependencies' | 'overlap';

/** The driver does the waiting, since it alone knows the clock and the other features. */
export type WaitStep = { kind: 'wait'; for: TurnKind } | { kind: 'wait'; for: 'time'; until: number };

export type Step = Attempt | FinishStep | WaitStep | { kind: 'done' };
