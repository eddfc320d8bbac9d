import { type Temporal, temporalOption, withBackend } from '../backend.ts';
import { command, type Json } from '../command.ts';
import { printAnswer } from '../output.ts';

export const explainCommand = command('explain', "show the last audit's evidence for each obligation, or for one")
  .argument('<id>', 'a feature, or its spec')
  .argument('[obligation]', 'such as FR-002')
  .addOption(temporalOption())
  .action(async (feature: string, obligation: string | undefined, { json, temporal }: Json & Temporal) => {
    const [{ explain }, { explanationText }] = await Promise.all([
      import('../../runtime/operations/explain.ts'),
      import('../../report/text/explanation.ts'),
    ]);
    const result = await withBackend({ temporal }, () => explain({ feature, obligation }));
    printAnswer(result, json, (data) => explanationText(data, obligation !== undefined));
  });
