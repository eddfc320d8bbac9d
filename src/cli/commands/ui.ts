import { command } from '../command.ts';

export const uiCommand = command('ui', 'open the dashboard');
