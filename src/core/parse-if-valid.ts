import type * as z from 'zod';

/** Undefined when the text is not JSON of this shape. */
export function parseIfValid<Value>(schema: z.ZodType<Value>, text: string | null): Value | undefined {
  try {
    return schema.safeParse(JSON.parse(text ?? '')).data;
  } catch {
    return undefined;
  }
}
