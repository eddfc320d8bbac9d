import { command, type Json } from '../command.ts';
import { printAnswer } from '../output.ts';

export const explainCommand = command('explain', "show the last audit's evidence for each obligation, or for one")
  .argument('<id>', 'a feature, or its spec')
  .argument('[obligation]', 'such as FR-002')
  .action(async (feature: string, obligation: string | undefined, { json }: Json) => {
    const [{ explain }, { explanationText }] = await Promise.all([
      import('../../runtime/operations/explain.ts'),
      import('../../report/text/explanation.ts'),
    ]);
    printAnswer(await explain({ feature, obligation }), json, (data) =>
      explanationText(data, obligation !== undefined),
    );
  });
