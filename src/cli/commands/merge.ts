import { command } from '../command.ts';

export const mergeCommand = command('merge', 'verify the merge result, then move the base branch');
