import type { FeatureSummary } from '../core/cycle/feature-report.ts';
import { STOPS, type StopDetail } from '../core/cycle/stops.ts';
import type { Summary } from '../core/cycle/summary.ts';
import { shellWord } from '../core/words.ts';
import { artifactsOf } from '../store/feature-folder.ts';
import { readOrigin } from '../store/origin.ts';

/** Adds the words that history does not hold. `tip` is where the branch stands now, when that is known. */
export function describeSummary(root: string, { halt, ...summary }: Summary, tip?: string | null): FeatureSummary {
  const id = shellWord(summary.feature_id);
  const settled = summary.outcome === 'ready' || summary.outcome === 'needs_human' || summary.outcome === 'failed';
  const stale = settled && tip !== undefined && tip !== summary.head_sha;
  const [message, next] = halt ? STOPS[halt.reason] : [];
  const detail = halt?.detail ? artifactsOf(root, summary.feature_id).find<StopDetail>(halt.detail) : null;

  const resumable = stale || summary.merge_refused || summary.outcome === 'interrupted';
  const usual = summary.outcome === 'ready' ? mergeCommand(root, summary) : next?.replace('{id}', id);
  return {
    ...summary,
    conclusion: stale && summary.conclusion !== 'failed' ? 'not_verified' : summary.conclusion,
    stale,
    stop_detail: [message, halt?.note, ...(detail?.lines ?? [])].flatMap((line) => line ?? []),
    next_actions: resumable ? [`surety resume ${id}`] : [...(detail?.next ?? []), ...(usual ? [usual] : [])],
  };
}

/** A feature lands only with those beneath it. Naming one that has landed does no harm, unless it has been forgotten. */
function mergeCommand(root: string, { feature_id, built_on }: Pick<Summary, 'feature_id' | 'built_on'>): string {
  const stack = [...built_on.filter((id) => readOrigin(root, id)), feature_id];
  return `surety merge ${stack.map(shellWord).join(' ')}`;
}
