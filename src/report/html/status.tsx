import type { ComponentChildren } from 'preact';
import type { Conclusion } from '../../core/execution/conclusion.ts';
import { inWords } from '../../core/words.ts';
import { outcomeWords } from '../text/features.ts';
import type { FeatureRow, ObligationView } from './view.ts';

/** Each tone has a shape of its own, so that none depends on its colour. */
const SHAPES = {
  good: 'M3.5 8.5l3 3 6-7',
  bad: 'M4.5 4.5l7 7m0-7l-7 7',
  warn: 'M8 3.5v5.5m0 3.4v.1',
  ask: 'M5.6 5.8a2.4 2.4 0 1 1 3.5 2.1c-.7.4-1.1.8-1.1 1.6m0 3v.1',
  busy: 'M8 3a5 5 0 1 1-5 5',
  quiet: 'M5.5 8h5',
};
export type Tone = keyof typeof SHAPES;

export const Icon = ({ tone }: { tone: Tone }) => (
  <svg class={`icon ${tone}`} viewBox="0 0 16 16" aria-hidden="true">
    <path d={SHAPES[tone]} />
  </svg>
);

export const Status = ({ tone, children }: { tone: Tone; children: ComponentChildren }) => (
  <span class={`status ${tone}`}>
    <Icon tone={tone} />
    {children}
  </span>
);

const OUTCOMES: Record<Exclude<FeatureRow['outcome'], 'audited'>, Tone> = {
  ready: 'good',
  merged: 'good',
  needs_human: 'ask',
  failed: 'bad',
  interrupted: 'warn',
  running: 'busy',
  queued: 'quiet',
  paused: 'quiet',
};

const CONCLUSIONS: Record<Conclusion, Tone> = {
  verified: 'good',
  verified_with_reservations: 'warn',
  not_verified: 'bad',
  failed: 'bad',
};

export function standingOf(row: FeatureRow): [Tone, string] {
  const { outcome, conclusion, stale } = row;
  if (outcome === 'audited') return [CONCLUSIONS[conclusion], inWords(conclusion)];
  return [stale ? 'warn' : OUTCOMES[outcome], outcomeWords({ ...row, outcome })];
}

export function OutcomeStatus({ row }: { row: FeatureRow }) {
  const [tone, words] = standingOf(row);
  return <Status tone={tone}>{words}</Status>;
}

export const VERDICTS: Record<ObligationView['verdict'], Tone> = {
  proven: 'good',
  held: 'good',
  tested: 'good',
  built: 'good',
  preserved: 'good',
  manual: 'quiet',
  waived: 'quiet',
  remaining: 'quiet',
  pending: 'quiet',
  unconfirmed: 'ask',
  open: 'bad',
};

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

/** Some agents report tokens and no price. */
export function costOf({ cost_usd, tokens }: Pick<FeatureRow, 'cost_usd' | 'tokens'>): string {
  if (cost_usd > 0) return `$${cost_usd.toFixed(2)}`;
  return tokens > 0 ? `${compact.format(tokens)} tokens` : '';
}
