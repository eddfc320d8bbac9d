import { duration } from '../../core/words.ts';
import { inWords } from '../text/layout.ts';
import { Section } from './parts.tsx';
import { costOf, Icon, type Tone } from './status.tsx';
import type { RunView, StageView } from './view.ts';

const WENT_WELL = /^(ready|planned|implemented|tested|approved|resolved|verified\w*|synced|published|pass\w*)$/i;

function ending({ status }: StageView, isUnderWay: boolean): [Tone, string] {
  if (status === null) return isUnderWay ? ['busy', 'running'] : ['warn', 'interrupted'];
  return [
    WENT_WELL.test(status) ? 'good' : /failed|error/.test(status) ? 'bad' : 'warn',
    inWords(status.toLowerCase()),
  ];
}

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
                <b>{inWords(stage.stage)}</b>
                <span>{words}</span>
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
