import * as z from 'zod';

/** What the page can ask for a feature. */
export const Action = z.discriminatedUnion('action', [
  z.strictObject({ action: z.literal('waive'), targets: z.array(z.string()).min(1), reason: z.string() }),
  z.strictObject({ action: z.literal('answer'), answer: z.string() }),
  z.strictObject({ action: z.literal('merge'), strategy: z.enum(['merge', 'squash', 'rebase']).optional() }),
  z.strictObject({ action: z.enum(['confirm', 'stop', 'resume']) }),
]);
export type Action = z.infer<typeof Action>;
