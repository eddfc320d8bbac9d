import type { Rollup } from '../core/coverage/audit.ts';
import { VERDICT_WORDS } from '../core/coverage/verdicts.ts';

/** "28 proven, 9 held, 5 manual, 0 open" */
export function countsLine({ verdicts }: Pick<Rollup, 'verdicts'>): string {
  const shown = VERDICT_WORDS.filter((verdict) => verdicts[verdict] || verdict === 'open');
  return shown.map((verdict) => `${verdicts[verdict] ?? 0} ${verdict}`).join(', ');
}
