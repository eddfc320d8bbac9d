import type * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { ContractError } from './contract-error.ts';

/** Parses `value`, and reports each fault with its place under `root`. */
export function conform<Schema extends z.ZodType>(schema: Schema, value: unknown, root = 'plan'): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new ContractError(describeIssues(schema, value, root));
}

export function describeIssues(schema: z.ZodType, value: unknown, root: string): string[] {
  const issues = schema.safeParse(value, { reportInput: true }).error?.issues ?? [];
  return issues.map(({ code, path, message, input }) => {
    const place = [root, toDotPath(path)].filter(Boolean).join('.');
    return `${place}: ${message}${code === 'invalid_value' ? `, received ${JSON.stringify(input)}` : ''}`;
  });
}
