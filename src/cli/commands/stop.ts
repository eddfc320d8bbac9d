import { featuresText } from '../../report/text/features.ts';
import { type Temporal, temporalOption, withBackend } from '../backend.ts';
import { command, type Json } from '../command.ts';
import { printAnswer } from '../output.ts';

export const stopCommand = command('stop', 'stop a feature, or all of them, and keep the work')
  .argument('[id]', 'a feature')
  .addOption(temporalOption())
  .action(async (feature: string | undefined, { json, temporal }: Json & Temporal) => {
    const { stop } = await import('../../runtime/operations/stop.ts');
    const result = await withBackend({ temporal, feature }, (backend) => stop({ feature, ...backend }));
    printAnswer(result, json, ({ features }) =>
      features.length > 0 ? featuresText(features) : 'Nothing is running.\n',
    );
  });
