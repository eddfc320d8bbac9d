/** The one word that people see for an obligation, in the order in which they are counted. */
export const VERDICT_WORDS = [
  'proven',
  'held',
  'tested',
  'built',
  'preserved',
  'manual',
  'waived',
  'remaining',
  'unconfirmed',
  'open',
] as const;

export const isUnsettled = ({ verdict }: { verdict?: string }): boolean =>
  verdict === 'open' || verdict === 'unconfirmed';
