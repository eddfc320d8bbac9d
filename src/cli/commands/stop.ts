import { featuresText } from '../../report/text/features.ts';
import { command, type Json } from '../command.ts';
import { printAnswer } from '../output.ts';

export const stopCommand = command('stop', 'stop a feature, or all of them, and keep the work')
  .argument('[id]', 'a feature')
  .action(async (feature: string | undefined, { json }: Json) => {
    const { stop } = await import('../../runtime/operations/stop.ts');
    printAnswer(await stop({ feature }), json, ({ features }) =>
      features.length > 0 ? featuresText(features) : 'Nothing is running.\n',
    );
  });
