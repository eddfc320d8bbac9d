import { command } from '../command.ts';

export const workerCommand = command('worker', 'take stages from a Temporal fleet');
