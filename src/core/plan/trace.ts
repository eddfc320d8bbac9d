import { groupBy } from '../collections.ts';
import { within } from './paths.ts';
import { filesOf, type Plan, type TraceEntry } from './plan.ts';

export type Trace =
  | { status: 'missing' }
  | { status: 'invalid'; entry: TraceEntry; fault: string }
  | { status: 'mapped'; entry: TraceEntry };

/** Looks up how a plan traces an obligation. Admission and the audit share it, so they cannot disagree. */
export function traceReader(plan: Plan): (obligationId: string) => Trace {
  const entries = groupBy(plan.plan_trace ?? [], (entry) => entry.obligation_id);
  const isListed = within(filesOf(plan));

  function faultOf(entry: TraceEntry): string | null {
    if (entry.disposition !== 'in_scope') {
      return entry.notes.trim() ? null : `is ${entry.disposition} with no reason in its notes`;
    }
    // Neither kind needs a file to change.
    if (entry.kind === 'manual' || entry.kind === 'preserve') return null;
    if (entry.planned_paths.length === 0) return 'is in scope with no planned path';
    return entry.planned_paths.some(isListed) ? null : "has no planned path among the plan's files";
  }

  return (obligationId) => {
    const [entry, ...others] = entries.get(obligationId) ?? [];
    if (!entry) return { status: 'missing' };
    const fault = others.length > 0 ? `has ${others.length + 1} trace entries` : faultOf(entry);
    return fault ? { status: 'invalid', entry, fault } : { status: 'mapped', entry };
  };
}
