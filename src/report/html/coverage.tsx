import type { Verdict } from '../../core/coverage/audit.ts';
import { Section } from './parts.tsx';
import { type Tone, VERDICTS } from './status.tsx';
import type { FeatureRow, RunView } from './view.ts';

/** A picture of numbers that are always written beside it. */
function Bar({ parts, total }: { parts: [Tone, number][]; total: number }) {
  const percent = (amount: number) => `${(100 * amount) / total}%`;
  const before = (index: number) => parts.slice(0, index).reduce((sum, [, amount]) => sum + amount, 0);
  return (
    <svg class="bar" aria-hidden="true">
      {parts.map(
        ([tone, amount], index) =>
          amount > 0 && (
            <rect key={tone} class={tone} x={percent(before(index))} width={percent(amount)} height="100%" />
          ),
      )}
    </svg>
  );
}

export function CoverageBar({ coverage }: { coverage: NonNullable<FeatureRow['coverage']> }) {
  const amountOf = (tone: Tone) =>
    Object.entries(coverage.verdicts)
      .filter(([verdict]) => VERDICTS[verdict as Verdict] === tone)
      .reduce((sum, [, amount]) => sum + amount, 0);
  const tones = ['good', 'quiet', 'ask', 'bad'] as const;
  return <Bar parts={tones.map((tone) => [tone, amountOf(tone)])} total={coverage.total_obligations} />;
}

export const Rounds = ({ rounds }: Pick<RunView, 'rounds'>) => (
  <Section title="Coverage by round">
    <ol class="rounds">
      {rounds.map(({ verified, total }, index) => (
        <li key={index}>
          <span class="muted">Round {index + 1}</span>
          <Bar parts={[['good', verified]]} total={total} />
          <span>
            {verified} of {total}
          </span>
        </li>
      ))}
    </ol>
  </Section>
);
