import { useState } from 'preact/hooks';
import { isUnsettled } from '../../core/coverage/verdicts.ts';
import { FIRST, Filter, IS_WRITTEN, matcher, Section, Sentence, useFirst } from './parts.tsx';
import { hrefOf } from './route.ts';
import { Icon, type Tone, VERDICTS } from './status.tsx';
import type { FeatureView, Mark, ObligationView } from './view.ts';

export const STEPS = ['planned', 'built', 'tested', 'proven'] as const;

export const MARKS: Record<Mark, [Tone, string]> = {
  yes: ['good', 'yes'],
  no: ['bad', 'no'],
  earlier: ['good', 'delivered earlier'],
  failing: ['bad', 'a test fails'],
  depends: ['warn', 'only needs the change'],
  unaffected: ['bad', 'passes regardless'],
  no_plan: ['quiet', 'there is no plan'],
  not_needed: ['quiet', 'not needed'],
  not_judged: ['quiet', 'not judged'],
};

export function Matrix({ view }: { view: FeatureView }) {
  const [query, setQuery] = useState('');
  const unsettled = view.obligations.filter(isUnsettled);
  const wouldHideGaps = IS_WRITTEN && view.obligations.slice(FIRST).some(isUnsettled);
  const [onlyUnsettled, setOnlyUnsettled] = useState(wouldHideGaps);
  const matches = matcher(query);
  const found = (onlyUnsettled ? unsettled : view.obligations).filter(({ label, title, verdict }) =>
    matches(label, title, verdict),
  );
  const [shown, more] = useFirst(found);
  const tools = (
    <div class="tools">
      {(onlyUnsettled || unsettled.length > 0) && (
        <button type="button" aria-pressed={onlyUnsettled} onClick={() => setOnlyUnsettled(!onlyUnsettled)}>
          Needs attention <span class="muted">{unsettled.length}</span>
        </button>
      )}
      <Filter label="Filter obligations" value={query} onChange={setQuery} />
    </div>
  );
  return (
    <Section title="Obligations" tools={tools}>
      <table class="matrix">
        <thead>
          <tr>
            <th scope="col">Obligation</th>
            {STEPS.map((step) => (
              <th key={step} scope="col" class="step">
                {step}
              </th>
            ))}
            <th scope="col" class="verdict">
              Verdict
            </th>
          </tr>
        </thead>
        <tbody>
          {shown.map((obligation) => (
            <Row key={obligation.obligation_id} feature={view.row.feature_id} obligation={obligation} />
          ))}
        </tbody>
      </table>
      {found.length === 0 && <p class="empty">No obligation matches.</p>}
      {more}
    </Section>
  );
}

function Row({ feature, obligation }: { feature: string; obligation: ObligationView }) {
  const { obligation_id, label, title, marks, verdict, reason, advisory } = obligation;
  return (
    <tr>
      <th scope="row">
        <a id={obligation_id} href={hrefOf({ feature, obligation: obligation_id })}>
          <span class="label">{label}</span>{' '}
          <div>
            <Sentence text={title} /> {advisory && <span class="tag">advisory</span>}
            {reason && (
              <p class="why">
                <Sentence text={reason} />
              </p>
            )}
          </div>
        </a>
      </th>
      {STEPS.map((step) => {
        const [tone, words] = MARKS[marks[step]];
        return (
          <td key={step} class="step" data-step={step} title={words}>
            <Icon tone={tone} />
            <span class="unseen">{words}</span>
          </td>
        );
      })}
      <td class="verdict">
        <span class={`pill ${VERDICTS[verdict]}`}>{verdict}</span>
      </td>
    </tr>
  );
}
