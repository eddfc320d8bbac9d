import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { isUnsettled } from '../../core/coverage/verdicts.ts';
import { count, inWords, shortSha } from '../../core/words.ts';
import { countsLine } from '../counts.ts';
import { CoverageBar, Rounds } from './coverage.tsx';
import { Checks, Findings } from './findings.tsx';
import { Matrix } from './matrix.tsx';
import { ObligationPage } from './obligation.tsx';
import { NextStep, Section, Sentence, Title } from './parts.tsx';
import { costOf, OutcomeStatus } from './status.tsx';
import { Timeline } from './timeline.tsx';
import type { FeatureView, ObligationView, RunView } from './view.ts';

interface Props {
  view: FeatureView;
  /** The id of the obligation to show in place of the whole. */
  obligation?: string;
  diffOf(obligation: ObligationView): ComponentChildren;
  /** What only the dashboard has. */
  live?: {
    actions: ComponentChildren;
    reply: ComponentChildren;
    log: ComponentChildren;
    waiver(target: string, name?: string): ComponentChildren;
  };
}

export function FeaturePage({ view, obligation, diffOf, live }: Props) {
  const { row, audit, run } = view;
  const chosen = view.obligations.find(({ obligation_id }) => obligation_id === obligation);
  const checks = audit && audit.checks.length > 0 && <Checks checks={audit.checks} />;
  const allPass = audit?.checks.every(({ result, required }) => result === 'pass' || !required);

  // Coming back from an obligation returns to its row.
  const lastChosen = useRef('');
  useLayoutEffect(() => {
    if (chosen) lastChosen.current = chosen.obligation_id;
    else if (lastChosen.current) document.getElementById(lastChosen.current)?.focus();
  }, [chosen?.obligation_id]);

  return (
    <>
      {chosen && (
        <ObligationPage
          view={view}
          obligation={chosen}
          diff={diffOf(chosen)}
          actions={isUnsettled(chosen) && live?.waiver(chosen.obligation_id, chosen.label)}
        />
      )}
      <article hidden={Boolean(chosen)}>
        <header class="heading">
          <Title>{row.feature_id}</Title>
          <OutcomeStatus row={row} />
          <Provenance view={view} />
          <div class="actions">{live?.actions}</div>
        </header>
        {row.coverage && (
          <div class="summary">
            <p>
              {run && <b>{inWords(row.conclusion)} </b>}
              {countsLine(row.coverage)}
            </p>
            <CoverageBar coverage={row.coverage} />
          </div>
        )}
        <Standing view={view} reply={live?.reply} />
        <div class={run ? 'columns' : undefined}>
          <div>
            {run?.plan && <PlanSummary plan={run.plan} />}
            {!allPass && checks}
            <Findings view={view} blocking waiver={live?.waiver} />
            <Matrix view={view} />
            <Findings view={view} />
            {live?.log}
          </div>
          <aside>
            {run && run.rounds.length > 0 && <Rounds rounds={run.rounds} />}
            {run && run.stages.length > 0 && <Timeline run={run} />}
            {allPass && checks}
          </aside>
        </div>
      </article>
    </>
  );
}

function Provenance({ view: { row, spec_path, audit, run } }: { view: FeatureView }) {
  const { branch, base_ref, built_on = [], pull_request, usage } = run?.summary ?? {};
  const facts = [
    spec_path,
    branch && (base_ref ? `${branch} → ${base_ref}` : branch),
    built_on.length > 0 && `on top of ${built_on.join(' and ')}`,
    audit && `audited at ${shortSha(audit.head_sha)}`,
    audit && audit.evidence !== 'proof' && `evidence: ${audit.evidence}`,
    usage && count(usage.agent_calls, 'agent call'),
    costOf(row),
    pull_request?.match(/^https?:/) && (
      <a key="pull request" href={pull_request} rel="noreferrer">
        Pull request
      </a>
    ),
  ];
  return <ul class="provenance">{facts.map((fact, index) => fact && <li key={index}>{fact}</li>)}</ul>;
}

/** Why it has stopped, and what takes it further. */
function Standing({ view: { row, run, next }, reply }: { view: FeatureView; reply: ComponentChildren }) {
  const lines = [...new Set([row.attention, ...(run?.summary.stop_detail ?? []), ...(run?.questions ?? [])])];
  const [first, ...others] = lines.filter((line) => line !== null);
  if (!first) return null;
  return (
    <div class={`notice standing ${row.outcome === 'failed' || row.conclusion === 'failed' ? 'bad' : 'ask'}`}>
      <p>
        <b>
          <Sentence text={first} />
        </b>
      </p>
      {others.map((line) => (
        <p key={line} class="detail">
          <Sentence text={line} />
        </p>
      ))}
      {reply || next.map((action) => <NextStep key={action} action={action} />)}
    </div>
  );
}

const PlanSummary = ({ plan }: { plan: NonNullable<RunView['plan']> }) => (
  <Section title="Plan">
    <div class="spec">
      <p>{plan.summary}</p>
      {Object.entries(plan.files).map(
        ([verb, paths]) =>
          paths.length > 0 && (
            <p key={verb}>
              <span class="muted">To {verb}:</span> <code>{paths.join(', ')}</code>
            </p>
          ),
      )}
    </div>
  </Section>
);
