import { once } from 'node:events';
import { InvalidArgumentError } from 'commander';
import { answer } from '../../core/answer.ts';
import { page } from '../../report/text/layout.ts';
import { type Temporal, temporalOption, withBackend } from '../backend.ts';
import { command, type Json } from '../command.ts';
import { interruption } from '../interrupt.ts';
import { printAnswer, printProgress } from '../output.ts';

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

export const uiCommand = command('ui', 'serve the dashboard on this machine, until Ctrl-C')
  .option('--port <number>', 'the port on 127.0.0.1 (default: a free one)', portNumber)
  .addOption(temporalOption())
  .action(async (options: Json & Temporal & { port?: number }) => {
    const { serveDashboard } = await import('../../web/server.ts');
    await withBackend(options, async (backend) => {
      const interrupted = once(interruption(), 'abort');
      const { url, port, close } = await serveDashboard({ ...backend, port: options.port, onNotice: printProgress });
      printAnswer(answer({ url, port }), options.json, () =>
        page(`The dashboard is at ${url}`, 'Whoever has this address can waive and merge as you. Ctrl-C ends it.'),
      );
      await interrupted;
      await close();
    });
  });
