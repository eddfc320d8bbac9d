import { type Answer, answer } from '../core/answer.ts';
import { errorBody } from '../core/errors.ts';
import { indented, page, table } from '../report/text/layout.ts';
import type { InitResult } from '../runtime/operations/init.ts';
import type { Diagnosis } from '../runtime/setup/diagnosis.ts';

function refusal(diagnoses: Diagnosis[]) {
  const faults = diagnoses.filter(({ ok }) => !ok);
  if (faults.length === 0) return null;
  const message = faults.map(({ name, detail }) => `${name}: ${detail}`).join('\n');
  return errorBody('NOT_WORKING', message, { next: faults.flatMap(({ next_step }) => next_step ?? []) });
}

export const initAnswer = (result: InitResult): Answer<InitResult> => answer(result, refusal(result.trials));

export const doctorAnswer = (diagnoses: Diagnosis[]) => answer({ diagnoses }, refusal(diagnoses));

function diagnosisLines({ name, ok, detail, next_step }: Diagnosis): string[] {
  const [first, ...rest] = detail.split('\n');
  const mark = !ok ? '✗' : next_step ? '·' : '✓';
  return [
    `  ${mark} ${name}  ${first}`,
    ...[...rest, ...(next_step ? [next_step] : [])].flatMap((line) => indented(line, 4)),
  ];
}

export function initText({ written, agent, setup, checks, evidence, notes, trials, works }: InitResult): string {
  const commands = Object.entries(checks).map(([name, { run }]) => [name, run]);
  const next =
    works === false
      ? 'correct surety.yaml, then surety doctor'
      : `commit surety.yaml, then surety ${agent ? 'run' : 'audit'} <spec>`;
  return page(
    `${written ? 'Wrote' : 'Kept'} surety.yaml.${works === null ? '' : works ? ' It works.' : ' It does not work yet.'}`,
    table([['agent', agent ?? 'none'], ['setup', setup ?? 'none'], ...commands, ['evidence', evidence]], '  '),
    trials.flatMap(diagnosisLines),
    notes.map((note) => `  · ${note}`),
    `Next: ${next}`,
  );
}

export function doctorText({ diagnoses }: { diagnoses: Diagnosis[] }): string {
  return page(
    diagnoses.every(({ ok }) => ok) ? 'Everything is in order.' : 'Something needs your attention.',
    diagnoses.flatMap(diagnosisLines),
  );
}
