import type { Plan } from './plan.ts';

export const sliceCount = (plan: Plan | null): number => Math.max(1, plan?.slices?.length ?? 0);

/** The obligations of the slices after this one. One that no slice names belongs to the last. */
export function laterObligations(plan: Plan | null, slice: number, all: readonly string[]): Set<string> {
  if (slice >= sliceCount(plan) - 1) return new Set();
  const reached = new Set(plan?.slices?.slice(0, slice + 1).flatMap(({ obligation_ids }) => obligation_ids));
  return new Set(all.filter((id) => !reached.has(id)));
}

export function* sliceFaults(plan: Plan): Generator<string> {
  const traced = new Set(plan.plan_trace?.map(({ obligation_id }) => obligation_id));
  const placed = new Set<string>();
  for (const [index, { obligation_ids }] of (plan.slices ?? []).entries()) {
    if (obligation_ids.length === 0) yield `Slice ${index + 1} has no obligations.`;
    for (const id of obligation_ids) {
      if (!traced.has(id)) yield `Slice ${index + 1} names ${id}, which is not in the trace.`;
      if (placed.has(id)) yield `${id} is in more than one slice.`;
      placed.add(id);
    }
  }
}
