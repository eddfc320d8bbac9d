import type { AgentStage } from '../execution/catalog.ts';
import { activeChecks } from '../execution/checks.ts';
import { claimFixed, recordReview } from '../execution/review-ledger.ts';
import type { ExecutionPlan } from '../execution/schema.ts';
import { completeStage, isDue } from '../execution/stages.ts';
import { proposeChecks } from '../execution/verification.ts';
import { addUsage, NO_USAGE } from '../usage.ts';
import type { AgentEnded, StageReport } from './events.ts';
import { atHead, followUp, verifyAgain, withSecurity } from './route.ts';
import { type FeatureState, halted } from './state.ts';
import type { AgentStep } from './steps.ts';

const PLAN_TRIES = 3;
const FIRST_PAUSE_MS = 60_000;
const LONGEST_PAUSE_MS = 1_800_000;

export function afterAgent(before: FeatureState, step: AgentStep, event: AgentEnded): FeatureState {
  const { stage } = step;
  const used = before.usage[stage] ?? { ...NO_USAGE, calls: 0 };
  const usage = { ...before.usage, [stage]: { ...addUsage(used, event.usage), calls: used.calls + 1 } };
  const state = atHead({ ...before, usage }, event.head_sha);

  const { ending } = event;
  if (ending.kind === 'halted') return halted(state, ending.halt);
  if (ending.kind === 'rate_limited') return rateLimited(state, step, ending.until);

  const { report } = ending;
  const heard = withRequests({ ...state, pauses: { count: 0, total_ms: 0 } }, report);
  // The stage stays due, and runs again with the answers.
  if (report.questions) return { ...heard, questions: report.questions };
  if (report.rejected) return rejected(heard, report.rejected);

  const { status, revision, digest } = report;
  const receipt = {
    stage,
    attempt_id: step.attempt_id,
    status,
    head_sha: state.head_sha,
    plan_id: state.execution.plan_id,
    revision,
    digest,
  };
  const recorded = { ...heard, receipts: [...heard.receipts, receipt] };
  if (stage === 'review' || stage === 'rereview')
    return afterReview(recorded, stage, report, isDue(state.execution, 'security'));

  const done = { ...recorded, execution: completeStage(recorded.execution, stage, status) };
  if (report.admitted) return admitted(done, report.admitted);
  return stage === 'issue_review' ? done : afterBuilding(done, stage, report, state.head_sha !== state.audit?.head_sha);
}

function rateLimited(state: FeatureState, { stage, fallback }: AgentStep, reset: number | null): FeatureState {
  const key = state.terms.performers[stage][fallback ? 1 : 0]?.key ?? '';
  const { count, total_ms } = state.pauses;
  const backOff = Math.min(FIRST_PAUSE_MS * 2 ** count, LONGEST_PAUSE_MS);
  // A reset that is always just ahead must not make a tight loop.
  const until = reset ? Math.max(reset, state.now + backOff / 60) : state.now + backOff;
  return { ...state, limited: { ...state.limited, [key]: until }, pauses: { count: count + 1, total_ms } };
}

/** An agent can add requirements, and never take one away. */
function withRequests(state: FeatureState, { checks, security_required }: StageReport): FeatureState {
  const secured = security_required ? withSecurity(state, 'an agent asked for it') : state;
  const execution = proposeChecks(secured.execution, checks?.bindings.map((command) => ({ command })) ?? []);
  if (!checks || execution === secured.execution) return secured;
  return { ...secured, execution, proposals: [...secured.proposals, checks.commands] };
}

function rejected(state: FeatureState, findings: string): FeatureState {
  const count = (state.rejection?.count ?? 0) + 1;
  const next = { ...state, rejection: { findings, count } };
  return count < PLAN_TRIES ? next : halted(next, { reason: 'plan_rejected' });
}

function admitted(state: FeatureState, plan: NonNullable<StageReport['admitted']>): FeatureState {
  const next = { ...state, plan, rejection: null, plan_change: null, slice: Math.min(state.slice, plan.slices - 1) };
  return state.terms.invocation.approvePlan && !state.audit ? halted(next, { reason: 'plan_approval' }) : next;
}

function afterBuilding(state: FeatureState, stage: AgentStage, report: StageReport, moved: boolean): FeatureState {
  const { review, audit, trouble } = state;
  const answersAudit = Boolean(audit && (audit.work.failed_checks > 0 || audit.work.findings > 0));
  if (stage === 'resolve' && !moved && !answersAudit) {
    return halted(state, { reason: trouble?.kind === 'ci' ? 'ci_failed' : 'no_progress' });
  }
  const ledger = stage === 'resolve' && moved ? claimFixed(review.ledger) : review.ledger;
  const next = { ...state, review: { ...review, ledger }, trouble: null, plan_change: report.plan_change };
  return verifyAgain(next, `${stage} has finished`);
}

function afterReview(state: FeatureState, stage: AgentStage, report: StageReport, auditAsked: boolean): FeatureState {
  const findings = report.findings ?? [];
  const { ledger, ids } = recordReview(state.review.ledger, findings);
  const reports = {
    ...state.review.reports,
    ...Object.fromEntries(findings.map(({ words }, index) => [ids[index], words])),
  };
  let execution = completeStage(state.execution, stage, report.status);
  if (report.security_audit_ran && isDue(execution, 'security'))
    execution = completeStage(execution, 'security', 'AUDITED');

  const next = { ...state, execution, review: { ...state.review, ledger, reports } };
  if (auditAsked && !report.security_audit_ran) {
    return halted(next, {
      reason: 'verification_unverified',
      note: 'The review did not run the security audit that the change needs.',
    });
  }
  return followUp(hasUnrunCheck(execution) ? verifyAgain(next, 'the review added a check') : next);
}

function hasUnrunCheck(plan: ExecutionPlan): boolean {
  const ran = new Set(plan.verification?.results.map(({ id }) => id));
  return activeChecks(plan).some(({ id }) => !ran.has(id));
}
