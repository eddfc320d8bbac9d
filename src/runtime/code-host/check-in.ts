import { branchOf } from '../../core/cycle/branch.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import { SuretyError } from '../../core/errors.ts';
import { stageOf } from '../../core/execution/stages.ts';
import { checkoutOf, moveBranch, tipOf } from '../../git/branches.ts';
import { isAncestor } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { connect, type GitHub } from '../../github/client.ts';
import { findPull, type Pull } from '../../github/pulls.ts';
import { fetchBranch } from '../../github/remote.ts';
import { eventLog } from '../../store/event-log.ts';
import { readHistory } from '../../store/history.ts';
import { readOrigin } from '../../store/origin.ts';
import type { Launch } from '../cycle/launch.ts';
import type { RunWatch } from '../cycle/run-locally.ts';
import { storedState } from '../cycle/stored-state.ts';
import { baseUnder } from './follow-origin.ts';
import { recover } from './recover.ts';

export interface Arrival extends RunWatch {
  /** The user's HEAD. */
  checkedOut: string;
  /** The features' logs are not in this clone's history. */
  drivenElsewhere: boolean;
}

/** Before any agent is paid for: makes sure that GitHub will have the feature, and takes in what it has of it already. */
export async function checkIn(repo: Repository, launch: Launch, arrival: Arrival): Promise<Launch> {
  const { signal, onNotice } = arrival;
  const { feature_id, config } = launch.inputs;
  const branch = branchOf(feature_id);
  const github = await connect(repo, { pauseMs: config.limits.pause_timeout, signal, onWait: onNotice });
  const pull = await findPull(github, branch);
  if (!pull && !stageOf(launch.execution, 'implement').selected) return unpublished(launch, arrival);

  const pushed = await fetchBranch(repo, github, branch);
  if (!pushed) return launch;
  const tip = await tipOf(repo, branch);
  const state = await knownState(repo, feature_id);
  if (state || (arrival.drivenElsewhere && readOrigin(repo.root, feature_id)?.run)) {
    if (state?.phase === 'finished' && pull && tip) await catchUp(repo, github, state, { pull, tip, pushed }, arrival);
    return launch;
  }
  if (!pull) {
    if (await isAncestor(repo, pushed, tip ?? arrival.checkedOut)) return launch;
    throw branchTaken(branch);
  }
  // A run that starts after the building takes the user's own commits, where they build on the pull request's.
  const ownWork = !tip && launch.invocation.from && (await isAncestor(repo, pushed, arrival.checkedOut));
  const wanted = ownWork ? arrival.checkedOut : pushed;
  const head = !tip || (await canAdvance(repo, branch, tip, wanted)) ? wanted : tip;
  const resumed = await recover(repo, github, launch, { pull, pushed, head });
  if (head !== tip) await moveBranch(repo, branch, head, tip);
  onNotice?.(`${feature_id} goes on from ${pull.html_url}, and is verified afresh.`);
  return resumed;
}

export const branchTaken = (branch: string): SuretyError =>
  new SuretyError('BRANCH_TAKEN', `${branch} on origin has commits that this run lacks, and no open pull request.`, {
    next: [
      'To build on them, open or reopen a pull request from that branch.',
      `To let them go: git push origin --delete ${branch}`,
    ],
  });

/** Only `implement` may open a pull request. */
function unpublished(launch: Launch, { onNotice }: Arrival): Launch {
  const branch = branchOf(launch.inputs.feature_id);
  const cause = `A run from ${launch.invocation.from} may not open a pull request, and ${branch} has none`;
  if (launch.execution.objective === 'merge_ready') {
    throw new SuretyError('PULL_REQUEST_MISSING', `${cause} for CI to run on.`, {
      next: `Push your work as ${branch} and open a pull request from it, or run with --from implement.`,
    });
  }
  onNotice?.(`${cause}, so nothing is published.`);
  return { ...launch, publishes: false };
}

/** Null too when the history is damaged, and the pull request then stands in for it. */
const knownState = ({ root }: Repository, featureId: string): Promise<FeatureState | null> =>
  readHistory(root, (database) => storedState(root, database, eventLog(database), featureId).state).catch(() => null);

/** Brings a feature that has ended up to what people have pushed since, so that it is verified again. */
async function catchUp(
  repo: Repository,
  github: GitHub,
  state: FeatureState,
  { pull, tip, pushed }: { pull: Pull; tip: string; pushed: string },
  { onNotice }: Arrival,
): Promise<void> {
  const { branch, feature_id, base_sha } = state;
  if (await isAncestor(repo, pushed, tip)) return;
  const sameBase = (await baseUnder(repo, github, state, pushed, pull.base.ref)) === base_sha;
  if (sameBase && (await canAdvance(repo, branch, tip, pushed))) return moveBranch(repo, branch, pushed, tip);
  onNotice?.(
    `${branch} on origin has commits that Surety has not verified. Pull ${pull.base.ref} and ${branch}, then run \`surety resume ${feature_id}\`.`,
  );
}

/** A branch that is checked out somewhere is never moved under its files. */
async function canAdvance(repo: Repository, branch: string, from: string, to: string): Promise<boolean> {
  return !(await checkoutOf(repo, branch)) && isAncestor(repo, from, to);
}
