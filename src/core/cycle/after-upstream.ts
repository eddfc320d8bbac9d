import { recordCiPassed } from '../execution/signals.ts';
import type { CiEnded, Event } from './events.ts';
import { atHead, fixingStage, followUp, select, verifyAgain } from './route.ts';
import { type FeatureState, halted } from './state.ts';

const MOVED_TWICE = 'Someone else has moved the branch on origin twice.';

export function afterSync(before: FeatureState, event: Extract<Event, { type: 'synced' }>): FeatureState {
  const { base_sha, head_sha, conflicts } = event;
  const state = atHead({ ...before, base_sha, behind: [] }, head_sha);
  // No sync was due, so it was someone else who merged the base into the published branch.
  if (before.behind.length === 0) return allowingOneMove(state, MOVED_TWICE);
  if (!conflicts) return state.audit ? verifyAgain(state, 'the base moved') : state;
  const troubled: FeatureState = {
    ...state,
    conflicts: conflicts.paths,
    trouble: { kind: 'conflict', findings: conflicts.findings },
  };
  return select(troubled, fixingStage(state), 'the merge has conflicts');
}

export function afterCi(before: FeatureState, event: CiEnded): FeatureState {
  const state = { ...before, ci: { ...before.ci, head_sha: before.head_sha } };
  switch (event.result) {
    case 'passed':
      return { ...state, execution: recordCiPassed(state.execution) };
    case 'failed':
      return followUp({ ...state, trouble: { kind: 'ci', findings: event.findings } });
    case 'unverified':
      return halted(state, { reason: 'ci_unverified', detail: event.detail });
    case 'moved':
      return allowingOneMove(atHead(state, event.head_sha), MOVED_TWICE);
    case 'conflicting':
      return allowingOneMove(
        { ...state, behind: [{ feature_id: null, head_sha: event.base_tip }] },
        'The branch conflicts with its base again.',
      );
  }
}

/** A branch or base that keeps moving would be verified for ever. */
function allowingOneMove(state: FeatureState, note: string): FeatureState {
  const moved = { ...state, ci: { head_sha: null, moves: state.ci.moves + 1 } };
  return state.ci.moves > 0 ? halted(moved, { reason: 'ci_unverified', note }) : moved;
}
