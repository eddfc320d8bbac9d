import type { ComponentChildren } from 'preact';
import { inWords } from '../../core/words.ts';
import { placeOf } from '../text/layout.ts';
import { MARKS, STEPS } from './matrix.tsx';
import { Section, Sentence, Title, useShortcut } from './parts.tsx';
import { hrefOf } from './route.ts';
import { Status, VERDICTS } from './status.tsx';
import { Tests } from './tests.tsx';
import type { FeatureView, ObligationView } from './view.ts';

interface Props {
  view: FeatureView;
  obligation: ObligationView;
  diff: ComponentChildren;
  actions: ComponentChildren;
}

export function ObligationPage({ view, obligation, diff, actions }: Props) {
  const { label, verdict, marks, reason, next_step, waiver, proposal, kind } = obligation;
  const feature = view.row.feature_id;
  const index = view.obligations.indexOf(obligation);
  const [previous, next] = [index - 1, index + 1]
    .map((at) => view.obligations[at])
    .map((other) => other && hrefOf({ feature, obligation: other.obligation_id }));

  useShortcut('Escape', () => location.assign(hrefOf({ feature })));
  useShortcut('k', () => previous && location.assign(previous));
  useShortcut('j', () => next && location.assign(next));

  return (
    <article>
      <nav class="trail" aria-label="Obligations">
        <a href={hrefOf({ feature })}>← {feature}</a>
        <span class="muted">
          {index + 1} of {view.obligations.length}
        </span>
        {previous && <a href={previous}>Previous</a>}
        {next && <a href={next}>Next</a>}
      </nav>
      <header class="heading">
        <Title>{label}</Title>
        <span class={`pill ${VERDICTS[verdict]}`}>{verdict}</span>
        {kind && kind !== 'change' && <span class="tag">{kind}</span>}
        <div class="actions">{actions}</div>
      </header>
      <dl class="facts steps">
        {STEPS.map((step) => (
          <div key={step}>
            <dt>{step}</dt>
            <dd>
              <Status tone={MARKS[marks[step]][0]}>{MARKS[marks[step]][1]}</Status>
            </dd>
          </div>
        ))}
      </dl>
      {(reason || proposal) && (
        <div class={`notice ${VERDICTS[verdict]}`}>
          <p>
            <Sentence text={reason ?? `The plan proposes "${inWords(proposal?.to ?? '')}": ${proposal?.reason}`} />
          </p>
          {next_step && (
            <p class="muted">
              <Sentence text={next_step} />
            </p>
          )}
          {waiver && <p class="muted">{['Waived', waiver.by, waiver.at].filter(Boolean).join(' · ')}</p>}
        </div>
      )}
      <div class="beside">
        <div>
          <SpecText obligation={obligation} />
          <Section title="Tests and proof runs">
            <Tests tests={obligation.tests} />
          </Section>
        </div>
        <Section title="Diff">
          {obligation.places.length > 0 ? diff : <p class="empty">No audit has traced it to a file.</p>}
        </Section>
      </div>
    </article>
  );
}

function SpecText({ obligation }: { obligation: ObligationView }) {
  const { title, notes, scenarios, source, uncited_scenarios } = obligation;
  return (
    <Section title="Spec" tools={<code class="muted">{placeOf(source)}</code>}>
      <div class="spec">
        <p class="requirement">
          <Sentence text={title} />
        </p>
        {notes && <p>{notes}</p>}
        {scenarios?.map((scenario, index) => (
          <div key={index}>
            <h3>
              {scenario.title} {uncited_scenarios.includes(scenario.title) && <span class="tag">no test cites it</span>}
            </h3>
            <p>{scenario.text}</p>
          </div>
        ))}
      </div>
    </Section>
  );
}
