import { completeStage } from '../execution/stages.ts';
import { capConclusion, recordResult } from '../execution/verification.ts';
import { type AuditDigest, openWork } from './audit-digest.ts';
import type { Verified } from './events.ts';
import { fixingStage, followUp, replan, select, verifyAgain, withSecurity } from './route.ts';
import { type FeatureState, halted } from './state.ts';

export const NO_PROGRESS_YET: FeatureState['progress'] = { best: null, stalls: 0, fingerprint: null };

export function afterAudit(before: FeatureState, { audit, results, sensitive }: Verified): FeatureState {
  const checked = results.reduce(recordResult, before.execution);
  const verified: FeatureState = {
    ...before,
    audit,
    execution: completeStage(checked, 'verify', capConclusion(checked, audit.conclusion)),
    rounds: [...before.rounds, { verified: audit.rollup.verified_count, total: audit.rollup.total_obligations }],
  };
  // A person signed off while it ran, so another audit follows.
  if (audit.inputs !== before.terms.inputs) return verified;

  const state = sensitive ? withSecurity(verified, sensitive) : verified;
  if (openWork(audit) > 0) return nextRound(state, audit);
  const clean = { ...state, progress: NO_PROGRESS_YET };
  if (state.slice + 1 >= (state.plan?.slices ?? 1)) return followUp(clean);
  return select({ ...clean, slice: state.slice + 1 }, 'implement', `slice ${state.slice + 2} is next`);
}

/** A round that closes something is free, so the limit never cuts off a large spec that is coming along. */
function nextRound(state: FeatureState, audit: AuditDigest): FeatureState {
  const { best, stalls, fingerprint } = state.progress;
  const { work, rollup } = audit;
  // What waits for a failing check is no work of its own, and is counted here. What is unbuilt has a step more to go.
  const open = openWork(audit) + (rollup.verdicts.open ?? 0) + work.planning_gap + work.implementation_gap;
  const builtSomething = rollup.verified_count > 0 || (rollup.in_progress_count > 0 && work.failed_checks === 0);
  const advanced = best === null ? builtSomething : open < best;
  const progress = {
    best: Math.min(open, best ?? open),
    stalls: stalls + (advanced ? 0 : 1),
    fingerprint: audit.fingerprint,
  };
  const next = { ...state, progress };

  const unchanged = fingerprint === audit.fingerprint;
  if (!unchanged && progress.stalls < state.terms.limits.rounds) return sendBack(next, audit);
  if (work.failed_checks > 0) return halted(next, { reason: 'check_failed' });
  return halted(next, { reason: unchanged ? 'no_progress' : 'round_limit' });
}

function sendBack(state: FeatureState, { work }: AuditDigest): FeatureState {
  const gaps = work.planning_gap + work.implementation_gap + work.verification_gap;
  const wantsFiles = state.plan_change !== null && work.findings > 0;
  const replans = work.planning_gap > 0 || wantsFiles || (gaps > 0 && work.failed_checks === 0);
  if (!replans) {
    return select(
      state,
      fixingStage(state),
      work.failed_checks > 0 ? 'a check failed' : 'the audit has blocking findings',
    );
  }
  const planning = replan(state, gaps > 0 ? 'the audit found gaps' : 'the builder needs other files');
  if (gaps === 0 && work.failed_checks === 0) return verifyAgain(planning, 'the plan is being revised');
  return openWork({ work }) === work.verification_gap
    ? select(planning, 'qa', 'obligations lack tests')
    : select(planning, 'implement', 'work is left to build');
}
