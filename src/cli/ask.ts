import { isCancel, select, text } from '@clack/prompts';
import { SuretyError } from '../core/errors.ts';
import type { Question } from '../runtime/operations/init.ts';

export async function ask({ message, choices }: Question): Promise<string | null> {
  const reply = await (choices ? select({ message, options: choices.map((value) => ({ value })) }) : text({ message }));
  if (isCancel(reply))
    throw new SuretyError('CANCELLED', 'Cancelled. Nothing was written.', { next: 'Run the command again.' });
  return reply || null;
}
