import type { RunName, TestEvidence, TestOutcome } from '../../core/proof/evidence.ts';
import { inWords } from '../../core/words.ts';
import { RUN_MEANINGS } from '../runs.ts';
import { useFirst } from './parts.tsx';
import { Status, type Tone } from './status.tsx';

/** On code that is meant to be wrong, a test that objects is the good news. */
function toneOf(run: RunName, outcome: TestOutcome): Tone {
  if (outcome === 'skipped' || outcome === 'absent') return 'quiet';
  if (run === 'head' || run === 'old_tests') return outcome === 'passed' ? 'good' : 'bad';
  return ({ objected: 'good', crashed: 'quiet', passed: 'warn' } as const)[outcome];
}

export function Tests({ tests }: { tests: TestEvidence[] }) {
  const [shown, more] = useFirst(tests);
  if (tests.length === 0) return <p class="empty">No test that ran cites it.</p>;
  const runs = (Object.keys(RUN_MEANINGS) as RunName[]).filter((run) => tests.some((test) => test.runs[run]));
  return (
    <>
      <ul class="tests">
        {shown.map((test, index) => (
          <li key={index}>
            <p>{test.name}</p>
            <code class="muted">{test.file}</code>
            <dl class="facts">
              {runs.map((run) => {
                const outcome = test.runs[run];
                return (
                  <div key={run}>
                    <dt>{inWords(run)}</dt>
                    <dd>
                      <Status tone={outcome ? toneOf(run, outcome) : 'quiet'}>{outcome ?? 'not run'}</Status>
                    </dd>
                  </div>
                );
              })}
            </dl>
          </li>
        ))}
      </ul>
      {more}
      <p class="legend">
        {runs.map((run) => (
          <span key={run}>
            <b>{inWords(run)}</b> is {RUN_MEANINGS[run]}.{' '}
          </span>
        ))}
        A test objects when its own expectation fails.
      </p>
    </>
  );
}
