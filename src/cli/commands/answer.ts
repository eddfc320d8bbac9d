import { type Temporal, temporalOption, withBackend } from '../backend.ts';
import { command, type Json } from '../command.ts';

export const answerCommand = command('answer', "answer an agent's questions, and go on")
  .argument('<id>', 'a feature')
  .argument('<text...>', 'the answer')
  .addOption(temporalOption())
  .action(async (feature: string, words: string[], { json, temporal }: Json & Temporal) => {
    const [{ answerQuestions }, { follow }] = await Promise.all([
      import('../../runtime/operations/answer-questions.ts'),
      import('../follow.ts'),
    ]);
    await withBackend({ temporal, feature }, (backend) =>
      follow(json, (watch) => answerQuestions({ feature, answer: words.join(' '), ...backend, ...watch })),
    );
  });
