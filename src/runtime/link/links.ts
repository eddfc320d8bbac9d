import * as z from 'zod';

const Tests = z.union([z.array(z.string()), z.string()]);

/** The list is for agents held to a strict schema, which cannot express a map. */
export const Links = z.union([
  z.array(z.object({ obligation_id: z.string(), tests: z.array(z.string()) })),
  z.record(z.string(), Tests),
]);
export type Links = z.infer<typeof Links>;

export function entriesOf(links: Links): [obligation: string, tests: string[]][] {
  return Array.isArray(links)
    ? links.map(({ obligation_id, tests }) => [obligation_id, tests])
    : Object.entries(links).map(([obligation, tests]) => [obligation, [tests].flat()]);
}
