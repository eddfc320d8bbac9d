import { branchOf } from '../../core/cycle/branch.ts';
import type { Resumed, Started } from '../../core/cycle/events.ts';
import type { FeatureState, Terms } from '../../core/cycle/state.ts';
import { stageEntry } from '../../core/execution/catalog.ts';
import { authorizeCommand } from '../../core/execution/commands.ts';
import { reconcileExecutionPlan } from '../../core/execution/reconcile.ts';
import { completeStage, isDue } from '../../core/execution/stages.ts';
import { proposeChecks } from '../../core/execution/verification.ts';
import type { Plan } from '../../core/plan/plan.ts';
import { findBase, type Head } from '../../git/base.ts';
import { moveBranch } from '../../git/branches.ts';
import { isAncestor, resolveCommit } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { removeWorktree } from '../../git/worktree.ts';
import { endOrphan } from '../../process/supervise.ts';
import { type Artifacts, artifactsOf } from '../../store/feature-folder.ts';
import { readOrigin, updateOrigin } from '../../store/origin.ts';
import { saveManifests, savePlan } from '../feature-files.ts';
import { admit, sidecarPlan, storedPlan } from '../plans.ts';
import { pidFileOf, worktreeOf } from '../steps/context.ts';
import { proposedCommands } from '../steps/rebind-checks.ts';
import { digestPlan } from '../steps/report.ts';
import { recoverWorkspace } from '../steps/workspace.ts';
import { type Launch, termsOf } from './launch.ts';

/** What there is of a feature already. */
export interface Standing {
  /** Null when it has no history, or none that can be read. */
  state: FeatureState | null;
  /** Where its branch stands; null when there is none. */
  tip: string | null;
  /** The user's HEAD. */
  checkedOut: Head;
  /** A person named it to `resume`, so even a ready feature is brought up to date with its base. */
  catchUp: boolean;
  /** Checks that agents added in a cycle whose history is damaged. */
  journalledCommands: string[];
}

/** The event that starts or resumes a feature, or null when there is nothing to do for it. */
export async function openingEvent(
  repo: Repository,
  launch: Launch,
  standing: Standing,
): Promise<Started | Resumed | null> {
  const { feature_id } = launch.inputs;
  const { state, tip, checkedOut } = standing;
  saveManifests(repo.root, launch);
  const artifacts = artifactsOf(repo.root, feature_id);
  const terms = termsOf(launch, artifacts);
  const opening = { repo, launch, artifacts, terms, ...standing };

  const delivered =
    state?.phase === 'merged' ||
    (state?.phase === 'finished' &&
      state.head_sha !== state.base_sha &&
      (await isAncestor(repo, tip ?? state.head_sha, checkedOut.commit)));
  if (delivered && state?.terms.scope === terms.scope && !state.halt) return null;
  const restarts = launch.invocation.from !== undefined && launch.invocation.from !== state?.terms.invocation.from;
  const event = state && !delivered && !restarts ? await resuming(opening, state) : await starting(opening, delivered);
  const base_ref = event?.type === 'started' ? event.base_ref : (state?.base_ref ?? null);
  updateOrigin(repo.root, feature_id, { run: { base_ref, invocation: launch.invocation } });
  return event;
}

type Opening = Standing & { repo: Repository; launch: Launch; artifacts: Artifacts; terms: Terms };

async function starting(opening: Opening, delivered: boolean): Promise<Started> {
  const { repo, launch, artifacts, terms, state, tip, journalledCommands } = opening;
  const { feature_id, location } = launch.inputs;
  const lostHistory = !state && tip !== null && readOrigin(repo.root, feature_id)?.run !== undefined;
  const carried = state && !delivered ? state : null;
  const footing = await footingOf(opening, delivered);

  const commands = [...journalledCommands, ...(carried ? proposedCommands(carried, artifacts) : [])];
  let execution = lostHistory ? reconcileExecutionPlan(null, launch.execution).plan : launch.execution;
  execution = proposeChecks(
    execution,
    commands.map((command) => ({ command })),
  );
  const plan = lostHistory ? null : personsPlan(opening, null);
  if (plan && isDue(execution, 'plan') && !isDue(execution, 'issue_review'))
    execution = completeStage(execution, 'plan', 'PLANNED');
  return {
    type: 'started',
    feature_id,
    cycle_id: launch.cycle_id,
    spec_path: location.path,
    ...footing,
    terms,
    execution,
    plan: plan ? digestPlan(plan, artifacts) : (carried?.plan ?? null),
    proposals: commands.length > 0 ? [artifacts.put(commands)] : [],
    ...launch.recovered,
    ...(carried && { review: { ...carried.review, fixes: 0 }, publication: carried.publication }),
  };
}

/** Where a new cycle's branch starts. Commits that are on it and nowhere else are always kept. */
async function footingOf({ repo, launch, state, tip, checkedOut }: Opening, delivered: boolean) {
  const { feature_id, config } = launch.inputs;
  const branch = branchOf(feature_id);
  const spent =
    tip !== null && ((delivered && tip === state?.head_sha) || (await isAncestor(repo, tip, checkedOut.commit)));
  const onItsBranch = checkedOut.branch === branch;
  if (tip === null || (spent && !onItsBranch && delivered)) {
    if (tip !== null) await removeWorktree(repo, worktreeOf(repo, feature_id));
    await moveBranch(repo, branch, checkedOut.commit, tip);
    // A run that starts after the building takes the user's own branch as the work.
    const judgesCheckout = launch.invocation.from !== undefined && launch.invocation.from !== 'implement';
    const base = judgesCheckout ? await findBase(repo, checkedOut) : checkedOut;
    return { branch, base_ref: base.branch, base_sha: base.commit, head_sha: checkedOut.commit };
  }

  const head_sha = await recoverWorkspace(repo, { feature_id, branch, head_sha: tip }, config);
  if (state && !delivered) return { branch, base_ref: state.base_ref, base_sha: state.base_sha, head_sha };
  const named =
    readOrigin(repo.root, feature_id)?.run?.base_ref ??
    (onItsBranch ? undefined : (checkedOut.branch ?? checkedOut.commit));
  const base = await findBase(repo, { commit: head_sha, branch }, named);
  return { branch, base_ref: base.branch, base_sha: base.commit, head_sha };
}

async function resuming(opening: Opening, state: FeatureState): Promise<Resumed | null> {
  const { repo, launch, artifacts, terms } = opening;
  const { config } = launch.inputs;
  const isReady = state.phase === 'finished' && !state.halt;
  const behind = opening.catchUp || state.merge_refused ? await behindBase(repo, state) : [];
  const submitted = personsPlan(opening, state.plan && artifacts.get<Plan>(state.plan.artifact));
  const unchanged = JSON.stringify(terms) === JSON.stringify(state.terms) && opening.tip === state.head_sha;
  if (isReady && unchanged && behind.length === 0 && !submitted && !state.merge_refused) return null;

  const authorizedCommands = proposedCommands(state, artifacts).filter((command) =>
    authorizeCommand(command, config.allowed_commands),
  );
  const { plan: execution } = reconcileExecutionPlan(state.execution, launch.execution, { authorizedCommands });
  // A deleted branch comes back at the last commit that was recorded.
  if (opening.tip === null) await moveBranch(repo, state.branch, state.head_sha, null);
  const tip = opening.tip ?? state.head_sha;

  // What a read-only stage left behind is for that stage to answer for, and is no work to keep.
  const step = state.in_flight;
  const wasReading = step?.kind === 'agent' && stageEntry(step.stage).workspace === 'read_only';
  await endOrphan(pidFileOf(repo, state.feature_id));
  const head_sha = wasReading ? tip : await recoverWorkspace(repo, { ...state, head_sha: tip }, config);
  return {
    type: 'resumed',
    terms,
    execution,
    head_sha,
    behind,
    plan: submitted ? digestPlan(submitted, artifacts) : undefined,
  };
}

async function behindBase(repo: Repository, { base_ref, base_sha }: FeatureState): Promise<Resumed['behind']> {
  const tip = base_ref && (await resolveCommit(repo, `refs/heads/${base_ref}`));
  return tip && !(await isAncestor(repo, tip, base_sha)) ? [{ feature_id: null, head_sha: tip }] : [];
}

/** A plan that a person submitted or put beside the spec, if it is newer than the cycle's own and can be admitted. */
function personsPlan({ repo, launch: { inputs } }: Opening, current: Plan | null): Plan | null {
  const submitted = readOrigin(repo.root, inputs.feature_id)?.planned_by === 'person';
  const plan = submitted ? storedPlan(repo.root, inputs.feature_id) : current ? null : sidecarPlan(repo.root, inputs);
  if (!plan || plan.plan_version <= (current?.plan_version ?? 0) || admit(inputs, plan, null).rejection) return null;
  savePlan(repo.root, plan, 'person');
  return plan;
}
