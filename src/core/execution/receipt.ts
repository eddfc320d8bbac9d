import * as z from 'zod';
import { parseIfValid } from '../parse-if-valid.ts';
import { canonicalJson, unicodeEscape } from './canonical-json.ts';
import { conform } from './conform.ts';
import { FINDING_ID, type Ledger } from './review-ledger.ts';
import { Sha256 } from './schema.ts';

const Name = z.string().min(1);
const Commit = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, 'expected a full commit id');

const FindingOutcome = z.object({
  id: z.string().regex(FINDING_ID),
  status: z.enum(['open', 'resolved', 'not_applicable']),
});
type FindingOutcome = z.infer<typeof FindingOutcome>;

const ReceiptFields = z.object({
  schema: z.literal(2),
  repo: Name,
  change_request_id: Name,
  stage: Name,
  attempt_id: Name,
  status: Name,
  head_sha: Commit,
  plan_id: z
    .string()
    .regex(/^[\w.:#/-]{1,200}$/)
    .optional(),
  revision: z.int().min(1).optional(),
  digest: Sha256.optional(),
  finding_outcomes: z
    .array(FindingOutcome)
    .refine((outcomes) => new Set(outcomes.map(({ id }) => id)).size === outcomes.length, 'a finding is repeated')
    .optional(),
  provenance: z.enum(['runtime', 'manual']).default('runtime'),
  operator: Name.optional(),
  confirmed_head: Commit.optional(),
  checks: z
    .array(z.object({ name: Name, result: z.enum(['pass', 'fail', 'not_run']), evidence: z.string() }))
    .optional(),
});
export type Receipt = z.infer<typeof ReceiptFields>;

/** Says that a stage ended on a commit, under a plan revision. It grants nothing. */
export const Receipt = ReceiptFields.refine(
  ({ plan_id, revision, digest }) => new Set([plan_id, revision, digest].map((part) => part === undefined)).size === 1,
  'plan_id, revision and digest come together or not at all',
).refine(
  (receipt) => receipt.provenance !== 'manual' || isSoundRereview(receipt),
  'a manual receipt is a rereview with its operator, confirmed head and checks, and approves no open finding',
);

function isSoundRereview(receipt: Receipt): boolean {
  const { stage, status, operator, confirmed_head, head_sha, checks = [], finding_outcomes = [] } = receipt;
  const approves = status === 'APPROVED' && finding_outcomes.every((outcome) => outcome.status !== 'open');
  const witnessed = operator !== undefined && confirmed_head === head_sha && checks.length > 0;
  return stage === 'rereview' && witnessed && (approves || status === 'CHANGES_REQUESTED');
}

const OUTCOMES = { open: 'open', fix_claimed: 'open', resolved: 'resolved', waived: 'not_applicable' } as const;

export const findingOutcomes = (ledger: Ledger): FindingOutcome[] =>
  ledger.map(({ id, status }) => ({ id, status: OUTCOMES[status] }));

const OPENING = '<!-- code-cycle-stage ';
const CLOSING = ' -->';

/** JSON for the inside of an HTML comment: no value can close it, or look like a mention or a reference. */
export const hiddenJson = (value: unknown): string =>
  canonicalJson(JSON.parse(JSON.stringify(value))).replace(/[<>@#]|-(?=-)|(?<=GH)-|:(?=\/\/)/gi, unicodeEscape);

/** One of the lines that end a comment. */
export const renderReceipt = (receipt: z.input<typeof Receipt>): string =>
  OPENING + hiddenJson(conform(Receipt, receipt, 'receipt')) + CLOSING;

/** The valid receipts that end a comment, a line each. One further up may be an agent's words, quoted, and does not count. */
export function parseReceipts(comment: string): Receipt[] {
  const lines = comment.split('\n').map((line) => line.trimEnd());
  const lastWords = lines.findLastIndex((line) => line !== '' && !(line.startsWith(OPENING) && line.endsWith(CLOSING)));
  return lines
    .slice(lastWords + 1)
    .flatMap((line) => parseIfValid(Receipt, line.slice(OPENING.length, -CLOSING.length)) ?? []);
}
