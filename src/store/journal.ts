import type { Recorded } from '../core/cycle/events.ts';
import type { FeatureState } from '../core/cycle/state.ts';
import { stageOf } from '../core/execution/stages.ts';
import { tokensOf } from '../core/usage.ts';
import type { Database } from '../process/sqlite.ts';

/** A line of the journal. It is for people and statistics, and grants nothing. */
export interface JournalEntry {
  feature_id: string;
  cycle_id: string;
  kind: 'stage_start' | 'stage_end' | 'stage_result' | 'failure' | 'stop' | 'decision_answered';
  role: string | null;
  attempt_id: string | null;
  executor: string | null;
  status: string | null;
  /** Why a stage ran, in the runtime's words. */
  reason: string | null;
  /** A redacted command that an agent proposed as a check. */
  command: string | null;
  duration_ms: number | null;
  cost_usd: number | null;
  tokens: number | null;
  gaps: number | null;
  occurred_at: number;
}

const COLUMNS = [
  'feature_id',
  'cycle_id',
  'kind',
  'role',
  'attempt_id',
  'executor',
  'status',
  'reason',
  'command',
  'duration_ms',
  'cost_usd',
  'tokens',
  'gaps',
  'occurred_at',
] as const;
const LONGEST_COMMAND = 600;

function write(database: Database, { feature_id, cycle_id, now }: FeatureState, fields: Partial<JournalEntry>): void {
  const entry: Partial<JournalEntry> = { feature_id, cycle_id, occurred_at: now, ...fields };
  database
    .prepare(`INSERT INTO journal_events (${COLUMNS}) VALUES (${COLUMNS.map(() => '?')})`)
    .run(COLUMNS.map((column) => entry[column] ?? null));
}

export function journalEvent(
  database: Database,
  before: FeatureState | null,
  state: FeatureState,
  event: Recorded,
): void {
  if (event.type === 'finished') write(database, state, { kind: 'stop', status: event.halt?.reason ?? 'ready' });
  if (event.type === 'answered' || event.type === 'signed_off')
    write(database, state, { kind: 'decision_answered', status: event.type });
  if (event.type === 'step_started') write(database, state, { kind: 'stage_start', ...stepFields(state) });
  if (!before?.in_flight || state.in_flight || event.type === 'resumed') return;
  const kind = event.type === 'step_failed' ? 'failure' : 'stage_end';
  write(database, state, {
    kind,
    ...stepFields(before),
    duration_ms: state.now - before.in_flight_since,
    ...endFields(event),
  });
}

function stepFields({ in_flight: step, execution }: FeatureState): Partial<JournalEntry> {
  if (!step) return {};
  const id = step.kind === 'agent' ? step.stage : step.kind;
  const stage = id === 'sync' || id === 'publish' || id === 'ci' ? null : stageOf(execution, id);
  return { role: id, attempt_id: step.attempt_id, executor: stage?.executor, reason: stage?.reason };
}

function endFields(event: Recorded): Partial<JournalEntry> {
  if (event.type === 'step_failed') return { status: event.halt.reason };
  if (event.type === 'ci_ended') return { status: event.result };
  if (event.type === 'verified') {
    const { planning_gap, implementation_gap, verification_gap } = event.audit.work;
    return { status: event.audit.conclusion, gaps: planning_gap + implementation_gap + verification_gap };
  }
  if (event.type !== 'agent_ended') return { status: event.type };
  const { ending, usage } = event;
  const report = ending.kind === 'reported' ? ending.report : null;
  const reported = report?.questions ? 'asked' : report?.rejected ? 'rejected' : report?.status;
  const status = reported || (ending.kind === 'halted' ? ending.halt.reason : ending.kind);
  return { status, cost_usd: usage.cost_usd, tokens: tokensOf(usage) };
}

export function journalProposal(database: Database, state: FeatureState, redactedCommand: string): void {
  write(database, state, {
    kind: 'stage_result',
    status: 'proposed',
    command: redactedCommand.slice(0, LONGEST_COMMAND),
  });
}

export function readJournal(database: Database, featureId?: string): JournalEntry[] {
  const query = `SELECT ${COLUMNS} FROM journal_events WHERE feature_id = coalesce(?, feature_id) ORDER BY sequence`;
  return database.prepare(query).all([featureId ?? null]) as JournalEntry[];
}
