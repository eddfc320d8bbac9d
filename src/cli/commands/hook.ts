import { command } from '../command.ts';

export const hookCommand = command('hook', 'manage the stop hook');
