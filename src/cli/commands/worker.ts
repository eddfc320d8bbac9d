import { InvalidArgumentError } from 'commander';
import { answer } from '../../core/answer.ts';
import { temporalOption } from '../backend.ts';
import { command, type Json } from '../command.ts';
import { interruption } from '../interrupt.ts';
import { printAnswer, printProgress } from '../output.ts';

function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,3}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected a whole number from 1.');
}

export const workerCommand = command('worker', 'take stages from a Temporal fleet')
  .addOption(temporalOption().makeOptionMandatory())
  .option('--parallel <n>', 'stages at once; the default is limits.parallel', wholeNumber)
  .action(async ({ json, temporal: address, parallel }: Json & { temporal: string; parallel?: number }) => {
    const { withTemporal } = await import('../../fleet/packages.ts');
    const { serve } = await withTemporal(() => import('../../fleet/worker/serve.ts'));
    const served = await serve({ address, parallel, signal: interruption(), onNotice: printProgress });
    printAnswer(answer(served), json, () => 'The worker has stopped.\n');
  });
