import { type Answer, answer } from '../core/answer.ts';
import type { WithMailbox } from '../runtime/cycle/mailbox.ts';
import { answerQuestions } from '../runtime/operations/answer-questions.ts';
import { confirm } from '../runtime/operations/confirm.ts';
import type { DriveOptions, Features } from '../runtime/operations/drive-batch.ts';
import { merge } from '../runtime/operations/merge.ts';
import { resume } from '../runtime/operations/resume.ts';
import type { SignedOff } from '../runtime/operations/sign-off-desk.ts';
import { stop } from '../runtime/operations/stop.ts';
import { waive } from '../runtime/operations/waive.ts';
import type { Action } from './action.ts';

export type Setting = WithMailbox & Pick<DriveOptions, 'cwd' | 'driver' | 'signal' | 'onNotice'>;

export type Performed = Answer<Features | SignedOff | { started: string }>;

/** Calls the operation that the command of the same name calls. A run is answered when it starts, and goes on. */
export function perform(action: Action, feature: string, setting: Setting) {
  let onUpdate = () => {};
  const started = new Promise<Performed>((resolve) => {
    onUpdate = () => resolve(answer({ started: feature }));
  });
  const ended = operate(action, { ...setting, feature, onUpdate });
  return { answered: Promise.race([ended, started]), ended };
}

function operate(request: Action, options: DriveOptions & { feature: string }): Promise<Performed> {
  switch (request.action) {
    case 'waive':
      return waive({ ...options, targets: request.targets, reason: request.reason });
    case 'confirm':
      return confirm(options);
    case 'answer':
      return answerQuestions({ ...options, answer: request.answer });
    case 'stop':
      return stop(options);
    case 'resume':
      return resume(options);
    case 'merge':
      return merge({ ...options, features: [options.feature], strategy: request.strategy });
  }
}
