import { CommanderError } from 'commander';
import { SuretyError } from '../core/errors.ts';
import { printFailure } from './output.ts';
import { createProgram } from './program.ts';

// A reader such as `head` may leave before the output ends.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

const json = process.argv.includes('--json');
const program = createProgram();
program.parseAsync().catch((error) => {
  if (!(error instanceof CommanderError)) return printFailure(error, json);
  if (error.exitCode === 0) return;
  const message = error.code === 'commander.help' ? 'Name a command.' : error.message.replace(/^error: /, '');
  const command = program.commands.find((each) => each.name() === program.args[0]);
  const next = command ? `surety ${command.name()} --help` : 'surety --help';
  printFailure(new SuretyError('USAGE', message, { next }), json);
});
