import { manyFeatures } from '../../test/features/support.ts';
import { seeded } from './random.ts';
import { type Fault, watch } from './watch.ts';

/** Starts processes at once on a new repository. Each feature is given to three of them, drawn at random. */
export async function contend(seed: string, processes: number, features: number) {
  const random = seeded(seed);
  const ids = Array.from({ length: features }, (_, index) => `f${index + 1}`);
  const project = manyFeatures(Object.fromEntries(ids.map((id) => [id, []])), { config: { limits: { parallel: 2 } } });
  const shares: string[][] = Array.from({ length: processes }, () => []);
  for (const id of ids) {
    const drawn = shares.map((share) => ({ share, lot: random.next() })).sort((a, b) => a.lot - b.lot);
    for (const { share } of drawn.slice(0, 3)) share.push(`specs/${id}`);
  }

  const faults: Fault[] = [];
  const answers = await Promise.all(shares.flatMap((specs) => (specs.length > 0 ? project.json('run', ...specs) : [])));
  for (const { error } of answers) {
    if (error && error.code !== 'FEATURE_BUSY') faults.push({ kind: 'wrong end', detail: error.message });
  }
  const ready = (await watch(project, faults)()).filter(({ outcome }) => outcome === 'ready').length;
  if (ready < features) faults.push({ kind: 'wrong end', detail: `${ready} of ${features} are ready` });
  const calls = project.calls();
  for (const id of ids) {
    if (!project.git('log', '--format=%s', `main..surety/${id}`).includes(`Build ${id}`))
      faults.push({ kind: 'lost commit', detail: `surety/${id} lacks its build` });
    const stages = calls.flatMap(({ feature_id, stage }) => (feature_id === id ? stage : []));
    if (new Set(stages).size < stages.length) faults.push({ kind: 'repeated stage', detail: `${id}: ${stages}` });
  }
  if (faults.length === 0) project.remove();
  return { ready, calls: calls.length, faults };
}
