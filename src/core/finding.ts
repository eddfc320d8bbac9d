import * as z from 'zod';

export const Finding = z.object({
  code: z.string(),
  /** A blocking finding rules out "verified", a reservation qualifies it, and a note only informs. */
  severity: z.enum(['blocking', 'reservation', 'note']),
  message: z.string(),
  /** What `surety waive` calls this finding. The audit assigns it. */
  id: z.string().optional(),
  /** What the finding is about when its obligation and path do not say, such as a test's name. */
  subject: z.string().optional(),
  obligation_id: z.string().optional(),
  path: z.string().optional(),
  line: z.int().optional(),
  next_step: z.string().optional(),
  /** No agent can close it, so it is never sent to one. */
  requires_human: z.boolean().optional(),
});
export type Finding = z.infer<typeof Finding>;

export const isBlocking = (finding: Finding): boolean => finding.severity === 'blocking';
