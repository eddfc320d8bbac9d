// What workflows, workers and clients say to each other. Temporal stores all of it, so it holds no prose.
import type { Event } from '../core/cycle/events.ts';
import type { ArtifactId, FeatureState } from '../core/cycle/state.ts';
import type { Attempt, FinishStep, TurnKind } from '../core/cycle/steps.ts';
import type { Summary } from '../core/cycle/summary.ts';
import type { Peer, Turn } from '../core/cycle/turns.ts';

export const featureWorkflowId = (fleet: string, featureId: string): string => `surety/${fleet}/${featureId}`;
export const coordinatorId = (fleet: string): string => `surety/${fleet}`;

/** Orders the writes to a feature's record: how often a person has written it, then the events since. */
export type Position = readonly [opening: number, events: number];

export const comparePositions = (one: Position, other: Position): number => one[0] - other[0] || one[1] - other[1];

/** A feature at one point in its log. */
export interface Snapshot {
  /** Tells repositories that share a namespace apart. */
  fleet: string;
  position: Position;
  state: FeatureState;
}

export interface StepResult {
  event: Event;
  /** Lines for whoever follows the run. */
  notices?: ArtifactId;
}

/** A feature workflow's memo, which clients can read with no worker running. */
export interface Bulletin {
  summary: Summary;
  notices?: ArtifactId;
  awaited?: { feature_id: string; for: TurnKind };
}

export interface TurnRequest {
  for: TurnKind;
  feature_id: string;
  cycle_id: string;
  base_ref: string | null;
  depends_on: string[];
  claims: string[];
}

export interface TurnReply {
  for: TurnKind;
  turn: Turn;
}

export interface Turns {
  fleet: string;
  /** First come, first served. */
  waiting: TurnRequest[];
  /** Turns to build that origin does not show yet. */
  granted: TurnRequest[];
}

export interface Survey {
  peers: Peer[];
  /** Features whose granted turns origin still does not show. */
  unrecorded: string[];
}

export interface Activities {
  takeStep(step: Attempt | FinishStep, snapshot: Snapshot): Promise<StepResult>;
  keepState(snapshot: Snapshot): Promise<void>;
  requestTurn(fleet: string, request: TurnRequest): Promise<void>;
  surveyPeers(turns: Turns): Promise<Survey>;
}

/** The names of signals, and of the one query. */
export const MESSAGES = {
  event: 'event',
  state: 'state',
  turnRequested: 'turnRequested',
  turnJudged: 'turnJudged',
  featureEnded: 'featureEnded',
} as const;
