import type { Plan } from '../plan/plan.ts';
import type { Subject } from '../proof/evidence.ts';
import { excusedBy, type ResolvedSignOffs } from '../sign-offs/resolve.ts';
import type { Manifest, Obligation } from '../spec/manifest.ts';
import { idsOf } from '../spec/manifest.ts';
import { kindOf } from './entries.ts';

/** Each obligation, with what the proof runs need to know about it. */
export function subjectsOf(
  manifest: Manifest,
  plan: Plan | null,
  signOffs: ResolvedSignOffs,
  atBase: Obligation[],
): Subject[] {
  const entries = new Map(plan?.plan_trace?.map((entry) => [entry.obligation_id, entry]));
  const excused = excusedBy(signOffs);
  const baseIds = new Set(idsOf(atBase));
  const baseIdBySource = new Map(atBase.map(({ source_id, obligation_id }) => [source_id, obligation_id]));
  return manifest.obligations.map((obligation) => {
    const { obligation_id: id, source_id } = obligation;
    const entry = entries.get(id);
    return {
      obligation,
      kind: kindOf(obligation, signOffs),
      wanted: !excused.has(id) && (entry?.disposition ?? 'in_scope') === 'in_scope',
      links: signOffs.links.get(id) ?? [],
      plannedTestPaths: entry?.planned_test_paths ?? [],
      inBase: baseIds.has(id),
      sourceIdReused: source_id !== null && (baseIdBySource.get(source_id) ?? id) !== id,
    };
  });
}
