import type { Audit } from '../../core/coverage/audit.ts';
import { branchOf } from '../../core/cycle/branch.ts';
import type { Plan } from '../../core/plan/plan.ts';
import type { Manifest } from '../../core/spec/manifest.ts';
import { tryGit, WITHOUT_HOOKS } from '../../git/git.ts';
import { isAncestor } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { featureFile, lastAudit, saveAudit, saveManifests, savePlan } from '../../runtime/feature-files.ts';
import type { RunInputs } from '../../runtime/steps/context.ts';
import { saveStateView } from '../../runtime/steps/finish.ts';
import { artifactsOf, ensureSuretyFolder } from '../../store/feature-folder.ts';
import { readRecord, writeIfChanged } from '../../store/files.ts';
import { readOrigin, updateOrigin } from '../../store/origin.ts';
import { listRefs, type Refs, readRecords, type Stored, unpackArtifacts } from '../origin/records.ts';
import { fetchFeatures } from '../origin/remote.ts';
import type { Standing } from '../standings.ts';

/** Bounds the memory that a first look at a large fleet takes. */
const AT_ONCE = 50;

/** Gives this clone the feature folders that a local run would have left. Those that are up to date cost nothing. */
export async function mirror(repo: Repository, features: Refs[]): Promise<void> {
  const behind = features.filter(({ feature_id, commit }) => readOrigin(repo.root, feature_id)?.run?.fleet !== commit);
  if (behind.length > 0) ensureSuretyFolder(repo.root);
  for (let from = 0; from < behind.length; from += AT_ONCE) {
    const batch = await readRecords(repo, behind.slice(from, from + AT_ONCE));
    await unpackArtifacts(
      repo,
      batch.map((stored) => ({ refs: stored, value: stored.record })),
    );
    for (const stored of batch) saveViews(repo.root, stored);
  }
}

export async function mirrorAll(repo: Repository): Promise<void> {
  await fetchFeatures(repo);
  await mirror(repo, await listRefs(repo));
}

function saveViews(root: string, { feature_id, commit, record: { state, bootstrap, trail, landed_at } }: Stored): void {
  const artifacts = artifactsOf(root, feature_id);
  // The ref's name alone says which folder is written.
  const own = <Value>(id: string) => ({ ...artifacts.get<Value>(id), feature_id });
  saveManifests(root, {
    inputs: own<RunInputs>(state.terms.inputs),
    proposal: { bootstrapManifest: artifacts.get<Manifest>(bootstrap) },
  });

  const submitted =
    readOrigin(root, feature_id)?.planned_by === 'person' &&
    readRecord<Plan>(featureFile(root, feature_id, 'plan.json'), 'plan_version');
  if (state.plan && state.plan.version >= (submitted ? submitted.plan_version : 0))
    savePlan(root, own<Plan>(state.plan.artifact), 'run');
  // The audit of a merge result is newer than the run's own.
  const judgedHere = (state.merge_refused || state.phase === 'merged') && lastAudit(root, feature_id);
  if (state.audit && !judgedHere) saveAudit(root, own<Audit>(state.audit.artifact));
  if (state.phase !== 'active') saveStateView(root, { ...state, feature_id });
  if (trail.length > 0) {
    const lines = ['Logs stay on the worker that took each step.', ...trail];
    writeIfChanged(featureFile(root, feature_id, 'logs/fleet.log'), `${lines.join('\n')}\n`);
  }

  const delivered = state.phase === 'finished' && !state.halt && state.head_sha !== state.base_sha;
  updateOrigin(root, feature_id, {
    run: { base_ref: state.base_ref, invocation: state.terms.invocation, fleet: commit },
    ...(delivered && !submitted && { delivered_at: state.head_sha }),
    ...(landed_at && { delivered_at: landed_at }),
  });
}

/** The newest commit of a feature that the fleet has. */
export const fleetTip = ({ active, summary, branch, published }: Standing): string | null =>
  active || branch === published ? summary.head_sha : branch;

/** Brings this clone's branch to the fleet's, unless it has commits that the fleet has never seen. Returns the tip. */
export async function followBranch(repo: Repository, standing: Standing, local: string | null): Promise<string | null> {
  const tip = fleetTip(standing);
  if (tip === null || tip === local) return local;
  if (local && !(await isAncestor(repo, local, standing.commit)) && !(await isAncestor(repo, local, tip))) return local;
  // Git refuses to move a branch that is checked out. It is then behind, like any branch before a pull.
  await tryGit(repo.root, [...WITHOUT_HOOKS, 'branch', '--quiet', '--force', branchOf(standing.feature_id), tip]);
  return tip;
}
