import * as z from 'zod';

/** What evidence an obligation asks for. */
export const Kind = z.enum(['change', 'preserve', 'artifact', 'remove', 'manual']);
export type Kind = z.infer<typeof Kind>;
