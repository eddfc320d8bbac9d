import { page } from '../../report/text/layout.ts';
import { command, type Json } from '../command.ts';
import { printAnswer } from '../output.ts';

export const logsCommand = command('logs', "show what a feature's agents and checks printed")
  .argument('<id>', 'a feature')
  .option('--all', 'every log, and not only the newest')
  .action(async (feature: string, { json, all }: Json & { all?: boolean }) => {
    const { logs } = await import('../../runtime/operations/logs.ts');
    printAnswer(await logs({ feature, all }), json, ({ feature_id, logs: found }) =>
      page(
        found.length === 0 && `${feature_id} has no logs yet.`,
        ...found.map(({ path, text }) => [`── ${path}`, text.trimEnd()]),
      ),
    );
  });
