import { duration, inWords } from '../../core/words.ts';
import { Section } from './parts.tsx';
import { costOf, Icon, type Tone } from './status.tsx';
import type { RunView, StageView } from './view.ts';

/** The stage did what its name says, which needs no second word. */
const ROUTINE = /^(ready|planned|implemented|tested|resolved|verified|synced|published)$/;
const WENT_WELL = /^(approved|verified|pass)/;

function ending(stage: StageView, isUnderWay: boolean): [Tone, string] {
  const status = stage.status?.toLowerCase();
  if (!status) return isUnderWay ? ['busy', 'running'] : ['warn', 'interrupted'];
  if (ROUTINE.test(status)) return ['good', 'done'];
  return [WENT_WELL.test(status) ? 'good' : /fail|error/.test(status) ? 'bad' : 'warn', inWords(status)];
}

const nameOf = (stage: string) => (stage === 'qa' || stage === 'ci' ? stage.toUpperCase() : inWords(stage));

export const Timeline = ({ run: { stages, summary } }: { run: RunView }) => (
  <Section title="Timeline">
    <ol class="timeline">
      {stages.map((stage, index) => {
        const [tone, words] = ending(stage, summary.outcome === 'running' && index === stages.length - 1);
        const spent = [stage.duration_ms !== null && duration(stage.duration_ms), costOf(stage)];
        return (
          <li key={stage.attempt_id}>
            <Icon tone={tone} />
            <div>
              <p class="line">
                <b>{nameOf(stage.stage)}</b>
                <span class={words === 'done' ? 'unseen' : undefined}>{words}</span>
                <span class="muted">{spent.filter(Boolean).join(' · ')}</span>
              </p>
              {stage.reason && <p class="why">{stage.reason}</p>}
            </div>
          </li>
        );
      })}
    </ol>
  </Section>
);
