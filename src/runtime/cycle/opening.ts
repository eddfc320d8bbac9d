import { branchOf } from '../../core/cycle/branch.ts';
import type { Resumed, Started } from '../../core/cycle/events.ts';
import type { FeatureState, Terms } from '../../core/cycle/state.ts';
import { SuretyError } from '../../core/errors.ts';
import { stageEntry } from '../../core/execution/catalog.ts';
import { authorizeCommand } from '../../core/execution/commands.ts';
import { reconcileExecutionPlan } from '../../core/execution/reconcile.ts';
import { completeStage, isDue } from '../../core/execution/stages.ts';
import { proposeChecks } from '../../core/execution/verification.ts';
import type { Plan } from '../../core/plan/plan.ts';
import type { Head } from '../../git/base.ts';
import { moveBranch, tipOf } from '../../git/branches.ts';
import type { Repository } from '../../git/repository.ts';
import { type Artifacts, artifactsOf } from '../../store/feature-folder.ts';
import { readRecord, writeJson } from '../../store/files.ts';
import { readOrigin, updateOrigin } from '../../store/origin.ts';
import { featureFile, saveManifests } from '../feature-files.ts';
import { deliveredAt, landedAt } from '../merge/landed.ts';
import { proposedCommands } from '../steps/rebind-checks.ts';
import { clearWreckage, recoverWorkspace } from '../steps/recovery.ts';
import { digestPlan } from '../steps/stage-report.ts';
import { behindBase } from './behind-base.ts';
import { footingOf } from './footing.ts';
import { type Launch, termsOf } from './launch.ts';
import { personsPlan } from './persons-plan.ts';

/** What there is of a feature already. */
export interface Standing {
  /** Null when it has no history, or none that can be read. */
  state: FeatureState | null;
  /** It has a history that cannot be trusted. */
  damaged?: boolean;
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
export function openingEvent(repo: Repository, launch: Launch, standing: Standing): Promise<Started | Resumed | null> {
  return open(repo, launch, standing).catch(async (error) => {
    const folder = branchOf('').slice(0, -1);
    if (!(await tipOf(repo, folder))) throw error;
    const message = `Git cannot make ${branchOf(launch.inputs.feature_id)} while there is a branch named ${folder}.`;
    throw new SuretyError('BRANCH_TAKEN', message, { next: `git branch --move ${folder} <another name>` });
  });
}

async function open(repo: Repository, launch: Launch, standing: Standing): Promise<Started | Resumed | null> {
  const { feature_id } = launch.inputs;
  const { state } = standing;
  saveManifests(repo.root, launch);
  const artifacts = artifactsOf(repo.root, feature_id);
  const terms = termsOf(launch, artifacts);
  const opening = { repo, launch, artifacts, terms, ...standing };

  await clearWreckage(repo, feature_id);
  const delivered = await isDelivered(repo, feature_id, standing);
  if (delivered && state?.terms.scope === terms.scope && (state.phase === 'merged' || !state.halt)) return null;
  const restarts = launch.invocation.from !== undefined && launch.invocation.from !== state?.terms.invocation.from;
  const event = state && !delivered && !restarts ? await resuming(opening, state) : await starting(opening, delivered);
  const base_ref = event?.type === 'started' ? event.base_ref : (state?.base_ref ?? null);
  updateOrigin(repo.root, feature_id, { run: { base_ref, invocation: launch.invocation } });
  return event;
}

/** Git has the last word: a merge that was undone, or a commit made since, leaves something to deliver. */
async function isDelivered(repo: Repository, featureId: string, { state, tip }: Standing): Promise<boolean> {
  if (!state) return (await deliveredAt(repo, featureId)) !== null;
  if (state.phase === 'merged' && tip === null) return true;
  return state.phase !== 'active' && (await landedAt(repo, state, tip)) !== null;
}

type Opening = Standing & { repo: Repository; launch: Launch; artifacts: Artifacts; terms: Terms };

async function starting(opening: Opening, delivered: boolean): Promise<Started> {
  const { repo, launch, artifacts, terms, state, tip, journalledCommands } = opening;
  const { feature_id, location } = launch.inputs;
  const hasRun = opening.damaged || readOrigin(repo.root, feature_id)?.began;
  const lostHistory = !state && tip !== null && hasRun && !delivered;
  const carried = state && !delivered ? state : null;
  const footing = await footingOf(repo, launch, opening, delivered);

  const commands = [...journalledCommands, ...(carried ? proposedCommands(carried, artifacts) : [])];
  let execution = lostHistory ? reconcileExecutionPlan(null, launch.execution).plan : launch.execution;
  execution = proposeChecks(
    execution,
    commands.map((command) => ({ command })),
  );
  const plan = lostHistory ? null : personsPlan(repo, launch.inputs, null);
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

async function resuming(opening: Opening, state: FeatureState): Promise<Resumed | null> {
  const { repo, launch, artifacts, terms } = opening;
  const { config } = launch.inputs;
  const isReady = state.phase === 'finished' && !state.halt;
  const behind = await behindBase(repo, state, opening.tip, opening.catchUp);
  const submitted = personsPlan(repo, launch.inputs, state.plan && artifacts.get<Plan>(state.plan.artifact));
  if (state.plan && !submitted) restorePlanFile(repo.root, artifacts.get<Plan>(state.plan.artifact));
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
  const head_sha = wasReading ? tip : await recoverWorkspace(repo, { ...state, head_sha: tip }, config, state.head_sha);
  return {
    type: 'resumed',
    terms,
    execution,
    head_sha,
    behind,
    plan: submitted ? digestPlan(submitted, artifacts) : undefined,
  };
}

function restorePlanFile(root: string, plan: Plan): void {
  const file = featureFile(root, plan.feature_id, 'plan.json');
  if (!readRecord<Plan>(file, 'plan_version')) writeJson(file, plan);
}
