import { stageEntry } from '../execution/catalog.ts';
import { waiveFinding } from '../execution/review-ledger.ts';
import { isDue } from '../execution/stages.ts';
import { NO_PROGRESS_YET } from './after-audit.ts';
import { dueStage } from './decide.ts';
import type { Resumed } from './events.ts';
import { atHead, replan, select, verifyAgain } from './route.ts';
import type { FeatureState, Terms, Upstream } from './state.ts';

const CHANGED = 'the obligations changed';

/** After a crash the cycle goes on exactly where it was. After a stop, a person has looked, so the limits start again. */
export function afterResume(before: FeatureState, event: Resumed): FeatureState {
  const { terms, execution, head_sha, behind, plan = before.plan } = event;
  const renewed = withTerms({ ...before, execution, plan, ...upstreamsAfter(before, terms, behind) }, terms);
  const state = before.phase === 'active' && before.halt?.reason !== 'stopped' ? renewed : restarted(renewed);
  const replans = terms.scope !== before.terms.scope && state.plan !== null && !event.plan;
  if (!replans && canContinue(state, head_sha)) return state;

  const landed = atHead({ ...state, in_flight: null }, head_sha);
  if (replans) return replan(select({ ...landed, slice: 0 }, 'implement', CHANGED), CHANGED);
  return landed.audit && before.phase !== 'active' ? verifyAgain(landed, 'the run was resumed') : landed;
}

/** Turns are asked for again when the spec names a new dependency, or when building on the last ones failed. */
function upstreamsAfter(
  before: FeatureState,
  terms: Terms,
  behind: Upstream[],
): Pick<FeatureState, 'turns' | 'behind'> {
  if (before.phase !== 'active' && before.behind.length > 0) return { turns: [], behind };
  const hasNew = terms.depends_on.some((id) => !before.terms.depends_on.includes(id));
  return {
    turns: before.turns.filter((turn) => turn !== 'dependencies' || !hasNew),
    behind: [...before.behind, ...behind],
  };
}

/** Whether the step that a crash cut short is still the right one. A step that commits accounts for the head itself. */
function canContinue(state: FeatureState, head: string): boolean {
  const step = state.in_flight;
  if (step?.kind !== 'agent') return step !== null && head === state.head_sha && step.kind !== 'verify';
  return (
    step.stage === dueStage(state) &&
    (head === state.head_sha || stageEntry(step.stage).workspace === 'workspace_write')
  );
}

function restarted(state: FeatureState): FeatureState {
  const passedCi = state.execution.metadata.ci_passed_sha === state.head_sha;
  return {
    ...state,
    phase: 'active',
    halt: null,
    merge_refused: false,
    progress: NO_PROGRESS_YET,
    rejection: state.rejection && { ...state.rejection, count: 0 },
    review: {
      ...state.review,
      fixes: 0,
      ledger: state.review.ledger.map((entry) => ({ ...entry, survivals: Math.min(entry.survivals, 1) })),
    },
    limited: {},
    pauses: { count: 0, total_ms: 0 },
    ci: { head_sha: passedCi ? state.head_sha : null, moves: 0 },
    trouble: state.trouble?.kind === 'ci' && !isDue(state.execution, 'resolve') ? null : state.trouble,
  };
}

export function withTerms(state: FeatureState, terms: Terms): FeatureState {
  const known = terms.waived_findings
    .filter(
      ({ id, cycle = state.cycle_id }) =>
        cycle === state.cycle_id && state.review.ledger.some((entry) => entry.id === id),
    )
    .map(({ id }) => id);
  return { ...state, terms, review: { ...state.review, ledger: known.reduce(waiveFinding, state.review.ledger) } };
}
