import * as z from 'zod';
import { Severity } from '../execution/review-ledger.ts';
import { Plan } from '../plan/plan.ts';

/** A command by itself, or under the key that the execution plan or the config has for it. */
const ProposedCheck = z.preprocess(
  (check) => (typeof check === 'string' ? { command: check } : { command: Object(check).command ?? Object(check).run }),
  z.object({ command: z.string().trim().min(1) }),
);

const Question = z.union([z.string(), z.object({ question: z.string() }).transform(({ question }) => question)]);

export const ReviewFinding = z.object({
  id: z.string().optional().describe('The REV- id, when this is an earlier finding that is still open'),
  title: z.string(),
  severity: Severity,
  blocks_approval: z.boolean(),
  path: z.string().nullish(),
  line: z.int().nullish(),
  detail: z.string().optional(),
});
export type ReportedFinding = z.infer<typeof ReviewFinding>;

const anyStage = {
  checks: z.array(ProposedCheck).optional().describe('Further commands that must pass'),
  security_required: z.boolean().optional(),
  questions: z
    .array(Question)
    .optional()
    .describe('Only what a person has to decide. The run stops until they answer.'),
};

const building = {
  ...anyStage,
  plan_change: z.string().optional().describe('Why the work needs files that the plan does not have'),
};

const review = z.object({
  status: z.enum(['APPROVED', 'CHANGES_REQUESTED']),
  findings: z.array(ReviewFinding).optional(),
  security_audit_ran: z.boolean().optional(),
  ...anyStage,
});

/** What an agent answers with, by stage. */
export const RESULTS = {
  issue_review: z.object({ status: z.literal('READY'), ...anyStage }),
  // A faulty plan is not a malformed result: it goes back to the planner with its findings.
  plan: z.object({
    status: z.literal('PLANNED'),
    plan: Plan.optional().catch(({ value }) => value as Plan),
    ...anyStage,
  }),
  implement: z.object({ status: z.literal('IMPLEMENTED'), ...building }),
  qa: z.object({ status: z.literal('TESTED'), ...building }),
  review,
  resolve: z.object({ status: z.enum(['RESOLVED', 'PARTIALLY_RESOLVED']), ...building }),
  rereview: review,
};

/** Any stage's answer. */
export type StageResult = { status: string; plan?: unknown } & Omit<z.infer<typeof review>, 'status'> &
  Omit<z.infer<typeof RESULTS.resolve>, 'status'>;
