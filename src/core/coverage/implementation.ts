import type { Change } from '../change.ts';
import { holdingAny, within } from '../plan/paths.ts';
import { filesOf, type Plan } from '../plan/plan.ts';

/** A test for planned paths that changed as the plan said: created or modified, or deleted. */
export function changedAsPlanned(plan: Plan, changes: Change[]): (plannedPath: string) => boolean {
  const isDeletion = within(plan.files.delete);
  const isWritten = within([...plan.files.create, ...plan.files.modify]);
  const isPlanned = within([...filesOf(plan), ...(plan.allowed_areas ?? [])]);
  const namedFiles = new Set([...plan.files.create, ...plan.files.modify]);

  const expected = changes.filter(({ path, status, touched }) => {
    if (!touched || !isPlanned(path)) return false;
    return status === 'deleted' ? isDeletion(path) || !namedFiles.has(path) : isWritten(path) || !isDeletion(path);
  });
  return holdingAny(expected.map(({ path }) => path));
}
