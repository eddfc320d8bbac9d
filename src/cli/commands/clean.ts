import { command } from '../command.ts';

export const cleanCommand = command('clean', 'remove merged features worktrees');
