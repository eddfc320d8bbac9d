import * as z from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;

/** Draft 7, since Claude Code refuses zod's default of 2020-12. */
export const outputSchema = (schema: z.ZodType): Schema =>
  z.toJSONSchema(schema, { target: 'draft-7', io: 'input', unrepresentable: 'any' });

/**
 * The subset that OpenAI's strict mode takes: closed objects whose keys are all required, with null for "absent".
 * What it cannot say (a record, or any value) is left out. Bounds and patterns are checked on the answer instead.
 */
export function strictSchema(schema: Schema): Schema | undefined {
  const { description, type, properties, required, items } = schema;
  const branches = (schema.anyOf ?? schema.oneOf ?? schema.allOf)
    ?.map(strictSchema)
    .filter((branch) => branch !== undefined);
  if (branches) return branches.length > 0 ? { description, anyOf: branches } : undefined;
  if (type === 'array') {
    const item = strictSchema((items ?? {}) as Schema);
    return item && { description, type, items: item };
  }
  if (type !== 'object')
    return type && { description, type, enum: 'const' in schema ? [schema.const ?? null] : schema.enum };
  if (!properties) return undefined;

  const entries = Object.entries(properties).flatMap(([key, property]) => {
    const strict = strictSchema(property as Schema);
    if (!strict) return [];
    return [[key, required?.includes(key) ? strict : orNull(strict)] as const];
  });
  const keys = entries.map(([key]) => key);
  return { description, type, properties: Object.fromEntries(entries), required: keys, additionalProperties: false };
}

function orNull({ description, ...schema }: Schema): Schema {
  const others = (schema.anyOf ?? [schema]).filter(({ type }) => type !== 'null');
  return { description, anyOf: [...others, { type: 'null' }] };
}
