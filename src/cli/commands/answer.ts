import { command, type Json } from '../command.ts';

export const answerCommand = command('answer', "answer an agent's questions, and go on")
  .argument('<id>', 'a feature')
  .argument('<text...>', 'the answer')
  .action(async (feature: string, words: string[], { json }: Json) => {
    const [{ answerQuestions }, { follow }] = await Promise.all([
      import('../../runtime/operations/answer-questions.ts'),
      import('../follow.ts'),
    ]);
    await follow(json, (watch) => answerQuestions({ feature, answer: words.join(' '), ...watch }));
  });
