import type { Rollup, Verdict } from '../core/coverage/audit.ts';

const ORDER: Verdict[] = [
  'proven',
  'held',
  'tested',
  'built',
  'preserved',
  'manual',
  'waived',
  'remaining',
  'unconfirmed',
];

/** "28 proven, 9 held, 5 manual, 0 open" */
export function countsLine({ verdicts }: Pick<Rollup, 'verdicts'>): string {
  const counts = ORDER.flatMap((verdict) => (verdicts[verdict] ? `${verdicts[verdict]} ${verdict}` : []));
  return [...counts, `${verdicts.open ?? 0} open`].join(', ');
}
