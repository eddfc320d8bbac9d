import { expect, test } from 'vitest';
import * as z from 'zod';
import { readAnswer } from '../../src/agents/answer.ts';
import { outputSchema, strictSchema } from '../../src/agents/output-schema.ts';
import { RESULTS } from '../../src/core/cycle/results.ts';
import { Plan } from '../../src/core/plan/plan.ts';

const STRICT_KEYWORDS = [
  'description',
  'type',
  'enum',
  'anyOf',
  'items',
  'properties',
  'required',
  'additionalProperties',
];

const partsOf = (schema: any): any[] => [
  schema,
  ...[...(schema.anyOf ?? []), ...Object.values(schema.properties ?? {}), schema.items]
    .filter(Boolean)
    .flatMap(partsOf),
];

/** An answer that the schema allows: the fullest one, or the one with every null. */
function example(schema: any, full: boolean): unknown {
  if (schema.anyOf) return example(schema.anyOf.at(full ? 0 : -1), full);
  if (schema.enum) return schema.enum[0];
  if (schema.items) return [example(schema.items, full)];
  const entries = Object.entries(schema.properties ?? {}).map(([key, property]) => [key, example(property, full)]);
  const values: Record<string, unknown> = {
    string: 'x',
    integer: 1,
    boolean: true,
    null: null,
    object: Object.fromEntries(entries),
  };
  return values[schema.type];
}

test.each(Object.entries<z.ZodType>(RESULTS))('what the strict schema of %s allows is a valid result', (_, result) => {
  const strict = strictSchema(outputSchema(result));
  for (const part of partsOf(strict)) {
    expect(STRICT_KEYWORDS).toEqual(expect.arrayContaining(Object.keys(part)));
    if (part.type === 'object')
      expect(part).toMatchObject({ required: Object.keys(part.properties), additionalProperties: false });
  }
  for (const full of [true, false])
    expect(readAnswer(JSON.stringify(example(strict, full)), result)).toHaveProperty('result');
});

test('the strict schema can say every field of a plan, and its nulls do not reach the plan', () => {
  const [plan] = (strictSchema(outputSchema(RESULTS.plan)) as any).properties.plan.anyOf;
  expect(plan.required).toEqual(Object.keys(Plan.shape));
  const { result } = readAnswer(JSON.stringify({ status: 'PLANNED', plan: example(plan, false) }), RESULTS.plan) as any;
  expect(Plan.safeParse(result.plan).success).toBe(true);
});

test('what strict mode cannot say is left out', () => {
  const schema = z.object({ kept: z.string(), record: z.record(z.string(), z.string()).optional(), any: z.unknown() });
  expect(strictSchema(outputSchema(schema))?.required).toEqual(['kept']);
});
