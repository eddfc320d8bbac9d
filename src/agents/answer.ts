import type * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { messageOf } from '../core/errors.ts';
import { abridge, listSome } from '../core/words.ts';

export const LARGEST_ANSWER = 16 * 1024 * 1024;

/** The result, or a complaint that tells the agent what to correct. */
export function readAnswer<Result>(
  text: string | null,
  schema: z.ZodType<Result>,
): { result: Result } | { complaint: string } {
  if (!text?.trim()) return { complaint: 'no result was given.' };
  let value: unknown;
  try {
    // Many programs, and every model held to a strict schema, write null for what they leave out.
    value = JSON.parse(text, (_, item) => item ?? undefined);
  } catch (error) {
    return { complaint: `it is not JSON (${abridge(messageOf(error), 200)}).` };
  }
  const parsed = schema.safeParse(value, { jitless: true });
  if (parsed.success) return { result: parsed.data };
  const faults = parsed.error.issues.map(
    ({ path, message }) => `${toDotPath(path) || 'the result'}: ${abridge(message, 300)}`,
  );
  return { complaint: `${listSome(faults, 10)}.` };
}
