import type { Tool as Listing } from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { Answer } from '../core/answer.ts';
import { validate } from '../core/read-document.ts';
import { explainFailure } from '../runtime/failure.ts';
import type { Watch } from '../runtime/judge.ts';
import { type Envelope, fit } from './fit.ts';

export interface Tool {
  listing: Listing;
  /** Never throws. `isError` is for a call that did not do what it was asked. */
  call(args: object, watch: Watch): Promise<{ envelope: Envelope; isError: boolean }>;
}

interface Definition<Shape extends z.ZodRawShape> {
  name: string;
  description: string;
  input: Shape;
  /** Shapes to show the caller that the operation checks for itself, so that the errors are its own. */
  shown?: z.ZodRawShape;
  /** `judges` runs the project's checks, and a verdict against the change is still an answer. */
  effect: 'reads' | 'judges' | 'writes';
  run(input: z.output<z.ZodObject<Shape>>, watch: Watch): Promise<Answer<unknown>>;
}

const Paging = z.object({
  offset: z.int().min(0).optional().describe('The `page.next_offset` of an answer that was cut'),
  full: z.boolean().optional().describe('For programs: do not cut a long answer'),
});

export function tool<Shape extends z.ZodRawShape>(definition: Definition<Shape>): Tool {
  const { name, description, input, shown, effect, run } = definition;
  // Asking a tool that writes for a second page would write again.
  const paging = effect === 'writes' ? Paging.pick({ full: true }) : Paging;
  const Input = z.strictObject({ ...input, ...paging.shape });
  const { $schema, ...inputSchema } = z.toJSONSchema(z.strictObject({ ...Input.shape, ...shown }), { io: 'input' });
  const annotations = { readOnlyHint: effect === 'reads', destructiveHint: false, openWorldHint: false };

  return {
    listing: { name, description, annotations, inputSchema: inputSchema as Listing['inputSchema'] },
    async call(args, watch) {
      // A model held to a strict schema writes null for what it leaves out.
      const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null));
      const { offset, full } = Paging.safeParse(given).data ?? {};
      let envelope: Envelope;
      try {
        const checked = validate(Input, given, { path: `the call to ${name}`, errorCode: 'USAGE' });
        envelope = await run(checked as z.output<z.ZodObject<Shape>>, watch);
      } catch (error) {
        envelope = { ok: false, error: explainFailure(error).body };
      }
      const isVerdict = effect === 'judges' && envelope.data !== undefined;
      const isError = !envelope.ok && !isVerdict;
      return { envelope: full ? envelope : fit(envelope, isError, offset), isError };
    },
  };
}
