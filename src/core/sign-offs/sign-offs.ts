import * as z from 'zod';
import { readYaml } from '../read-document.ts';
import { Kind } from './kind.ts';

const List = z.union([z.array(z.string()), z.string().transform((item) => [item])]);

/** Surety records the obligation's id beside its label, so that the sign-off lapses when the text changes. */
const recordedFor = { obligation_id: z.string().optional() };

export const Waiver = z.strictObject({
  reason: z.string('a waiver needs a reason').trim().min(1, 'a waiver needs a reason'),
  by: z.string().optional(),
  at: z.string().optional(),
  cycle: z.string().optional().describe('The cycle whose review finding this waives'),
  ...recordedFor,
});
export type Waiver = z.infer<typeof Waiver>;

const KindSignOff = z.union([
  Kind.transform((kind): { kind: Kind; obligation_id?: string } => ({ kind })),
  z.strictObject({ kind: Kind, ...recordedFor }),
]);

/** `<spec stem>.surety.yaml`. Keys name an obligation, or a range such as `FR-001..FR-004`. */
export const SignOffs = z.strictObject({
  links: z.record(z.string(), List).default({}).describe('Test names or files, by obligation'),
  kinds: z.record(z.string(), KindSignOff).default({}),
  only: List.optional().describe("This delivery's scope"),
  waivers: z.record(z.string(), Waiver).default({}).describe('By obligation or finding'),
  accepted: z
    .strictObject({ obligations: z.array(z.string()), by: z.string().optional(), at: z.string().optional() })
    .optional()
    .describe('Written by `surety manifest --accept`'),
});
export type SignOffs = z.infer<typeof SignOffs>;

export function parseSignOffs(text: string | null, path: string): SignOffs {
  if (text === null) return { links: {}, kinds: {}, waivers: {} };
  // As numbers, the requirements 2.1 and 2.10 would be one.
  return readYaml(SignOffs, { path, text, errorCode: 'SIGN_OFFS_INVALID' }, { scalarsAreText: true });
}
