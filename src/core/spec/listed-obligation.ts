import * as z from 'zod';
import { groupBy } from '../collections.ts';
import { SuretyError } from '../errors.ts';
import type { Finding } from '../finding.ts';
import { idAllocator } from './ids.ts';
import { Category, type Obligation, Scenario } from './manifest.ts';

export const MANIFEST_INVALID = 'SPEC_MANIFEST_INVALID';

const Text = z.string().trim().min(1);
const Name = z.union([Text, z.number().transform(String)]);

/** An obligation as a person writes it, in an inventory or a sidecar. */
export const ListedObligation = z.object({
  obligation_id: Name.optional(),
  id: Name.optional(),
  source_id: Name.nullish(),
  title: z.string({ error: 'every obligation needs a title' }).trim().min(1),
  category: z.string().toLowerCase().pipe(Category).default('behavior'),
  source_ref: Name.optional(),
  verification_hint: z.string().optional(),
  notes: z.string().optional(),
  scenarios: z.array(Scenario.partial({ line: true })).optional(),
  kind: z.literal('remove').optional(),
});
export type ListedObligation = z.infer<typeof ListedObligation>;

export interface Listing {
  entry: ListedObligation;
  path: string;
  line: number;
}

/** An `OBL-` id is kept as written. Any other id is the spec's own, and the `OBL-` id then comes from the text. */
export function listedObligations(listings: Listing[], rule: string): Obligation[] {
  const allocate = idAllocator();
  const obligations = listings.map(({ entry, path, line }): Obligation => {
    const { id, obligation_id: given = id, source_id, source_ref, scenarios, ...rest } = entry;
    const isOwn = given !== undefined && /^OBL-[\w.-]+$/i.test(given);
    const texts = [entry.notes ?? '', ...(scenarios ?? []).map(({ text }) => text)];
    return {
      obligation_id: isOwn ? given.replace(/^obl/i, 'OBL') : allocate({ ...entry, scope: [], body: texts }),
      source_id: source_id ?? (isOwn || !/\D/.test(given ?? '') ? null : (given ?? null)),
      ...rest,
      title: entry.title.replace(/\s+/g, ' '),
      source_ref: source_ref ?? `${path}:${line}`,
      ...(scenarios && { scenarios: scenarios.map((scenario) => ({ line, ...scenario })) }),
      generated_from: { path, line },
      generation_rule: rule,
      generation_confidence: 'high',
    };
  });
  refuseRepeatedIds(obligations);
  return obligations;
}

function refuseRepeatedIds(obligations: Obligation[]): void {
  const findings = [...groupBy(obligations, ({ obligation_id }) => obligation_id)].flatMap(
    ([id, [, second]]): Finding[] =>
      second
        ? [
            {
              code: MANIFEST_INVALID,
              severity: 'blocking',
              message: `${id} names two obligations.`,
              ...second.generated_from,
            },
          ]
        : [],
  );
  const [first] = findings;
  if (!first) return;
  throw new SuretyError(MANIFEST_INVALID, `${first.path}:${first.line}: ${first.message}`, {
    findings,
    next: 'Give each obligation its own id, or leave the id out and Surety derives one.',
  });
}
