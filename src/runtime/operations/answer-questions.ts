import { projectSecrets } from '../../checks/project-secrets.ts';
import type { Answer } from '../../core/answer.ts';
import type { StopDetail } from '../../core/cycle/stops.ts';
import { SuretyError } from '../../core/errors.ts';
import { redact } from '../../core/redact.ts';
import { artifactsOf } from '../../store/feature-folder.ts';
import { readOrigin } from '../../store/origin.ts';
import { mailboxOf, requireRun, type WithMailbox } from '../cycle/mailbox.ts';
import { featureIdFrom } from '../known-features.ts';
import type { QuestionsAnswered } from '../steps/brief.ts';
import type { RunInputs } from '../steps/context.ts';
import type { DriveOptions, Features } from './drive-batch.ts';
import { enter, type Place } from './place.ts';
import { resume } from './resume.ts';

export interface Reply extends Place, WithMailbox {
  feature: string;
  answer: string;
}

/** Records a person's answer to an agent's questions. The stage that asked gets it when the feature is resumed. */
async function recordAnswer(options: Reply): Promise<void> {
  const { repo, cwd } = await enter(options);
  const id = featureIdFrom(repo, cwd, options.feature);
  const mailbox = mailboxOf(repo, options);
  const { state } = await requireRun(mailbox, id);
  if (!state.questions)
    throw new SuretyError('NO_QUESTIONS', `${id} has no open questions.`, { next: `surety status ${id}` });
  if (!options.answer.trim())
    throw new SuretyError('USAGE', 'The answer is empty.', { next: `surety answer ${id} "…"` });

  const artifacts = artifactsOf(repo.root, id);
  if (readOrigin(repo.root, id)?.run?.fleet) {
    refuseSecret(options.answer, projectSecrets(repo.root, artifacts.get<RunInputs>(state.terms.inputs).config));
  }
  const exchange: QuestionsAnswered = {
    questions: artifacts.get<StopDetail>(state.questions).lines,
    answer: options.answer,
  };
  await mailbox.send(id, { type: 'answered', answer: artifacts.put(exchange) });
}

/** Masking it would leave the agent with an answer that the person did not give. */
function refuseSecret(answer: string, secrets: string[]): void {
  if (redact(answer, secrets) === answer) return;
  throw new SuretyError('SECRET_IN_ANSWER', 'The answer holds a secret, and a fleet keeps its answers on origin.', {
    next: "Put it in the workers' environment, and answer with the variable's name. Nothing was sent.",
  });
}

/** Answers an agent's questions, and goes on with the run. */
export async function answerQuestions(options: Reply & DriveOptions): Promise<Answer<Features>> {
  await recordAnswer(options);
  return resume(options);
}
