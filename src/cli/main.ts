import { CommanderError } from 'commander';
import { SuretyError } from '../core/errors.ts';
import { printFailure } from './output.ts';
import { createProgram } from './program.ts';

// A reader such as `head` may leave before the output ends.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

const json = process.argv.includes('--json');
createProgram()
  .parseAsync()
  .catch((error) => {
    if (!(error instanceof CommanderError)) return printFailure(error, json);
    if (error.exitCode === 0) return;
    const message = error.code === 'commander.help' ? 'Name a command.' : error.message.replace(/^error: /, '');
    printFailure(new SuretyError('USAGE', message, { next: 'surety --help' }), json);
  });
