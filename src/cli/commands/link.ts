import { command } from '../command.ts';

export const linkCommand = command('link', 'link existing tests to obligations');
