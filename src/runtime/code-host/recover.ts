import type { ReportedFinding } from '../../core/cycle/results.ts';
import type { Review, StageRecord } from '../../core/cycle/state.ts';
import { AGENT_STAGES, stageEntry } from '../../core/execution/catalog.ts';
import { parseReceipts, type Receipt } from '../../core/execution/receipt.ts';
import { reconcileExecutionPlan } from '../../core/execution/reconcile.ts';
import {
  blockingFindings,
  claimFixed,
  fingerprintFinding,
  type LedgerEntry,
} from '../../core/execution/review-ledger.ts';
import { revise } from '../../core/execution/rules.ts';
import type { ExecutionPlan } from '../../core/execution/schema.ts';
import { requireSecurity } from '../../core/execution/signals.ts';
import { canSelect, completeStage, isDue } from '../../core/execution/stages.ts';
import { findBase } from '../../git/base.ts';
import { isAncestor } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import type { GitHub } from '../../github/client.ts';
import { listComments, type Pull } from '../../github/pulls.ts';
import { fetchBranch, trackingRef } from '../../github/remote.ts';
import { type Artifacts, artifactsOf, ensureSuretyFolder } from '../../store/feature-folder.ts';
import type { Launch } from '../cycle/launch.ts';
import { type FindingNote, readNotes } from './comment.ts';
import { trustedAuthors } from './connection.ts';

const MOST_FINDINGS = 10_000;

export interface Found {
  pull: Pull;
  /** The branch's tip on origin, and the one that the cycle starts from. */
  pushed: string;
  head: string;
}

/**
 * A launch that goes on from a pull request. Receipts save building again and keep findings open, and that is all:
 * every check runs again, and no approval is carried over.
 */
export async function recover(repo: Repository, github: GitHub, launch: Launch, found: Found): Promise<Launch> {
  const { pull, pushed, head } = found;
  const { feature_id, config } = launch.inputs;
  await fetchBranch(repo, github, pull.base.ref);
  const base = await findBase(repo, { commit: head, branch: null }, trackingRef(pull.base.ref));
  const trusted = await trustedAuthors(github, config);
  const bodies = (await listComments(github, pull.number)).flatMap(({ author, body }) =>
    trusted.includes(author) ? body : [],
  );
  const slug = `${github.here.owner}/${github.here.repo}`.toLowerCase();
  const receipts = bodies
    .flatMap(parseReceipts)
    .filter((receipt) => receipt.repo.toLowerCase() === slug && receipt.change_request_id === String(pull.number));
  const notes = bodies.map(readNotes);

  ensureSuretyFolder(repo.root);
  const review = reviewFrom(
    receipts,
    notes.flatMap(({ findings }) => findings),
    artifactsOf(repo.root, feature_id),
  );
  let execution = reconcileExecutionPlan(null, launch.execution).plan;
  if (notes.some(({ securityRequired }) => securityRequired) && canSelect(execution, 'security'))
    execution = requireSecurity(execution, 'the pull request says that it is required');

  if (launch.invocation.from === undefined && receipts.some(({ status }) => status === 'IMPLEMENTED')) {
    execution = asBuilt(execution);
    const reviewed = receipts.findLast(({ stage }) => stage === 'review' || stage === 'rereview')?.head_sha;
    if (blockingFindings(review.ledger).length > 0 && reviewed && (await isAncestor(repo, reviewed, head))) {
      execution = withChangesRequested(execution, reviewed);
      // What was pushed since may be the fix. A rereview judges that.
      if (reviewed !== head) review.ledger = claimFixed(review.ledger);
    }
  }
  const publication = { key: '', head_sha: pushed, number: pull.number, url: pull.html_url };
  const recovered = {
    base_ref: pull.base.ref,
    base_sha: base.commit,
    publication,
    review,
    receipts: receipts.flatMap(recordOf),
  };
  return { ...launch, execution, recovered };
}

const asBuilt = (plan: ExecutionPlan): ExecutionPlan =>
  ['issue_review', 'plan', 'implement']
    .map(stageEntry)
    .reduce(
      (next, { role, completes: [status = ''] }) => (isDue(next, role) ? completeStage(next, role, status) : next),
      plan,
    );

/** The cycle then goes to the open findings, and not to a second review of the same code. */
function withChangesRequested(plan: ExecutionPlan, reviewed_head_sha: string): ExecutionPlan {
  const stages = plan.stages.map((stage) =>
    stage.stage_id === 'review' ? { ...stage, state: 'completed' as const, conclusion: 'CHANGES_REQUESTED' } : stage,
  );
  return revise(plan, { stages, review: { ...plan.review, reviewed_head_sha } });
}

/** A finding stays open until a later receipt says otherwise. One whose words are lost blocks. */
function reviewFrom(receipts: Receipt[], notes: FindingNote[], artifacts: Artifacts): Review {
  const numberOf = (id: string) => Number(id.slice('REV-'.length));
  const outcomes = new Map(
    receipts.flatMap(({ finding_outcomes = [] }) => finding_outcomes.map(({ id, status }) => [numberOf(id), status])),
  );
  const noteOf = new Map(notes.map((note) => [note.id, note]));
  const reports: Review['reports'] = {};
  // The ledger numbers a new finding by its length, so it may have no gaps.
  const length = Math.min(Math.max(0, ...outcomes.keys()), MOST_FINDINGS);
  const ledger = Array.from({ length }, (_, index): LedgerEntry => {
    const id = `REV-${String(index + 1).padStart(3, '0')}`;
    const words: ReportedFinding = noteOf.get(id) ?? {
      title: `${id} is open on the pull request, which does not say what it is.`,
      severity: 'medium',
      blocks_approval: true,
    };
    const open = outcomes.get(index + 1) === 'open';
    if (open) reports[id] = artifacts.put(words);
    return { ...fingerprintFinding(words), id, status: open ? 'open' : 'resolved', survivals: 0 };
  });
  return { ledger, reports, fixes: 0 };
}

function recordOf({ attempt_id, status, head_sha, plan_id, revision, digest, ...receipt }: Receipt): StageRecord[] {
  const stage = AGENT_STAGES.find((name) => name === receipt.stage);
  const whole = stage && plan_id && revision && digest && receipt.provenance === 'runtime';
  return whole ? [{ stage, attempt_id, status, head_sha, plan_id, revision, digest }] : [];
}
