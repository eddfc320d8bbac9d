import type { ComponentChildren } from 'preact';
import type { CheckOutcome } from '../../core/proof/evidence.ts';
import { count } from '../../core/words.ts';
import { placeOf } from '../text/layout.ts';
import { Section, Sentence, useFirst } from './parts.tsx';
import { Icon, Status } from './status.tsx';
import type { FeatureView } from './view.ts';

const SEVERITIES = { blocking: 'bad', reservation: 'warn', note: 'quiet' } as const;
const gravity = (severity: string) => Object.keys(SEVERITIES).indexOf(severity);

/** The reviewer's findings and the audit's, gravest first. */
function findingsOf({ audit, run }: FeatureView) {
  const reviewed = (run?.review_findings ?? []).map((finding) => ({
    id: finding.id,
    severity: finding.blocks_approval ? ('blocking' as const) : ('note' as const),
    message: finding.title,
    detail: finding.detail,
    source: `review, ${finding.severity}`,
    place: placeOf(finding),
  }));
  const audited = (audit?.findings ?? []).map(({ id, severity, message, next_step, ...place }) => ({
    ...{ id, severity, message, detail: next_step, source: 'audit' },
    place: placeOf(place),
  }));
  return [...reviewed, ...audited].sort((one, other) => gravity(one.severity) - gravity(other.severity));
}

interface Props {
  view: FeatureView;
  /** Those that block, or else all the others. */
  blocking?: boolean;
  waiver?: (id: string) => ComponentChildren;
}

export function Findings({ view, blocking = false, waiver }: Props) {
  const [shown, more] = useFirst(findingsOf(view).filter(({ severity }) => (severity === 'blocking') === blocking));
  if (shown.length === 0) return null;
  return (
    <Section title={blocking ? 'Blocking findings' : 'Findings'}>
      <ul class="findings">
        {shown.map(({ id, severity, message, detail, source, place }, index) => (
          <li key={id ?? index}>
            <Icon tone={SEVERITIES[severity]} />
            <div>
              <p>
                <Sentence text={message} />
              </p>
              {detail && (
                <p class="why">
                  <Sentence text={detail} />
                </p>
              )}
              <p class="why">{[severity, source, id, place].filter(Boolean).join(' · ')}</p>
            </div>
            {id && waiver?.(id)}
          </li>
        ))}
      </ul>
      {more}
    </Section>
  );
}

const RESULTS = { pass: ['good', 'passed'], fail: ['bad', 'failed'], unverified: ['warn', 'unverified'] } as const;

export const Checks = ({ checks }: { checks: CheckOutcome[] }) => (
  <Section title="Checks">
    <ul class="checks">
      {checks.map(({ name, result, required, executed, cause, failed_tests, output }) => {
        const detail = failed_tests.map((test) => `${test.name}\n  ${test.message}`).join('\n') || output;
        return (
          <li key={name}>
            <p class="line">
              <code>{name}</code>
              <span class="muted">
                {[executed !== null && count(executed, 'test'), !required && 'optional'].filter(Boolean).join(', ')}
              </span>
              <Status tone={RESULTS[result][0]}>{RESULTS[result][1]}</Status>
            </p>
            {cause && <p class="why">{cause}</p>}
            {detail && (
              <details>
                <summary>Output</summary>
                <pre>{detail}</pre>
              </details>
            )}
          </li>
        );
      })}
    </ul>
  </Section>
);
