import { command } from '../command.ts';

export const completionCommand = command('completion', 'print a shell completion script');
