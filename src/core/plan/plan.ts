import * as z from 'zod';
import { Kind } from '../sign-offs/kind.ts';

const Paths = z.array(z.string());

export const TraceEntry = z.object({
  obligation_id: z.string(),
  disposition: z.enum(['in_scope', 'deferred', 'out_of_scope']),
  planned_paths: Paths.default([]).describe('The files that implement it'),
  planned_test_paths: Paths.optional(),
  planned_verification: z.array(z.string()).optional().describe('Names of checks, such as "test" or "full:test"'),
  kind: Kind.optional().describe('A proposal, which counts once a person confirms it'),
  notes: z.string().describe('How it will be met, or why it will not'),
});
export type TraceEntry = z.infer<typeof TraceEntry>;

const Slice = z.object({ title: z.string().default(''), obligation_ids: z.array(z.string()) });

export const Plan = z.object({
  feature_id: z.string(),
  plan_version: z.int().min(1),
  summary: z.string(),
  files: z.object({ create: Paths.default([]), modify: Paths.default([]), delete: Paths.default([]) }),
  plan_trace: z.array(TraceEntry).optional(),
  base_ref: z.string().optional(),
  allowed_areas: Paths.optional().describe('Folders or globs that may change besides the listed files'),
  forbidden_areas: Paths.optional(),
  acceptance_criteria: z.array(z.string()).optional(),
  contracts: z
    .union([z.array(z.string()), z.record(z.string(), z.string())])
    .optional()
    .describe('Shared interfaces that the work changes, such as "db" or "openapi"'),
  slices: z.array(Slice).optional().describe('Parts that are built and audited one after another'),
  revision_of: z.int().optional(),
  revision_reason: z.string().optional(),
});
export type Plan = z.infer<typeof Plan>;

export const filesOf = ({ files }: Plan): string[] => [...files.create, ...files.modify, ...files.delete];

export const testPathsOf = (plan: Plan): string[] =>
  (plan.plan_trace ?? []).flatMap((entry) => entry.planned_test_paths ?? []);

export const plansVerification = (entry: TraceEntry): boolean =>
  Boolean(entry.planned_test_paths?.length || entry.planned_verification?.length);

/** The plan with each of its sentences rewritten, and its ids and paths as they are. */
export const withProse = (plan: Plan, rewrite: (text: string) => string): Plan => ({
  ...plan,
  summary: rewrite(plan.summary),
  plan_trace: plan.plan_trace?.map((entry) => ({ ...entry, notes: rewrite(entry.notes) })),
  acceptance_criteria: plan.acceptance_criteria?.map(rewrite),
  slices: plan.slices?.map((slice) => ({ ...slice, title: rewrite(slice.title) })),
  revision_reason: plan.revision_reason && rewrite(plan.revision_reason),
});
