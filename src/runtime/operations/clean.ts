import { existsSync, rmSync } from 'node:fs';
import { removeCheckouts } from '../../checks/checkout/slot.ts';
import { type Answer, answer } from '../../core/answer.ts';
import { branchOf } from '../../core/cycle/branch.ts';
import { SuretyError } from '../../core/errors.ts';
import { listSome, shellWord } from '../../core/words.ts';
import { checkoutOf, deleteBranch, tipOf } from '../../git/branches.ts';
import type { Repository } from '../../git/repository.ts';
import type { Database } from '../../process/sqlite.ts';
import { eventLog } from '../../store/event-log.ts';
import { featureFolder, knownFeatures } from '../../store/feature-folder.ts';
import { readOrigin } from '../../store/origin.ts';
import { whileLeased } from '../cycle/leased.ts';
import { restoreOrigins, storedState } from '../cycle/stored-state.ts';
import { featureIdFrom } from '../known-features.ts';
import { deliveredAt, landedAt, recordMerged } from '../merge/landed.ts';
import { readConfig } from '../rules.ts';
import { scratchOf, worktreeOf } from '../steps/context.ts';
import { isOwnCheckout, removeWorkspace, unkeptWork } from '../steps/recovery.ts';
import { enter, type Place } from './place.ts';

export interface CleanOptions extends Place {
  /** The default is every feature that has been run. */
  features?: string[];
  /** Also discards work that has not been merged. The feature then starts afresh on its next run. */
  force?: boolean;
}

export interface Cleaning {
  /** `tip` is where the deleted branch stood. Unless it was `merged`, that commit is the way back to the work. */
  removed: { feature_id: string; tip: string | null; merged: boolean }[];
  kept: { feature_id: string; reason: string }[];
  /** The folders of the check checkouts that were removed. */
  checkouts: string[];
}

/** Removes the worktrees and branches of merged features, and the check checkouts that are not in use. */
export async function clean(options: CleanOptions = {}): Promise<Answer<Cleaning>> {
  const { repo, cwd } = await enter(options);
  await restoreOrigins(repo.root);
  const named = (options.features ?? []).map((name) => featureIdFrom(repo, cwd, name));
  const ids = named.length > 0 ? named : knownFeatures(repo.root).filter((id) => readOrigin(repo.root, id)?.run);
  const how = { force: options.force ?? false, isNamed: named.length > 0 };

  const cleaning: Cleaning = { removed: [], kept: [], checkouts: [] };
  const refusals: SuretyError[] = [];
  for (const feature_id of new Set(ids)) {
    try {
      const removed = await whileLeased(repo.root, feature_id, (database) => cleanOne(repo, database, feature_id, how));
      if (removed) cleaning.removed.push({ feature_id, ...removed });
    } catch (error) {
      if (!(error instanceof SuretyError) || error.exitStatus !== 1) throw error;
      cleaning.kept.push({ feature_id, reason: error.message });
      if (how.isNamed) refusals.push(error);
    }
  }
  cleaning.checkouts = await removeCheckouts(repo);
  return answer(cleaning, refusals[0]?.body);
}

async function cleanOne(
  repo: Repository,
  database: Database,
  id: string,
  { force, isNamed }: { force: boolean; isNamed: boolean },
) {
  const branch = branchOf(id);
  const worktree = worktreeOf(repo, id);
  const log = eventLog(database);
  const { state } = storedState(repo.root, database, log, id);
  const tip = await tipOf(repo, branch);
  const forgets = force && isNamed;
  const leftovers = tip !== null || existsSync(worktree) || existsSync(scratchOf(repo, id));
  if (state?.phase === 'merged' && !leftovers && !forgets) return null;

  const keep = (code: string, message: string, next: string[] | string) =>
    new SuretyError(code, message, { next, blocked: true });
  const checkout = await checkoutOf(repo, branch);
  if (checkout && !isOwnCheckout(worktree, checkout)) {
    throw keep('BRANCH_IN_USE', `${branch} is checked out in ${checkout}.`, 'Switch that checkout to another branch.');
  }
  const isAsDelivered = tip === null || tip === readOrigin(repo.root, id)?.delivered_at;
  const landed = state ? await landedAt(repo, state, tip) : isAsDelivered ? await deliveredAt(repo, id) : null;
  const unkept = await unkeptWork(repo, id, readConfig(repo), [tip, state?.head_sha]);
  const discard = `surety clean ${shellWord(id)} --force`;
  // Only the fleet knows whether it is driving the feature.
  if (!landed && readOrigin(repo.root, id)?.run?.fleet) {
    throw keep(
      'NOT_MERGED',
      `${branch} is a fleet's, and is not merged.`,
      `surety merge ${shellWord(id)} --temporal <address>`,
    );
  }
  if (!force && !landed)
    throw keep('NOT_MERGED', `${branch} is not merged.`, [`surety merge ${shellWord(id)}`, discard]);
  if (!force && unkept.length > 0) {
    throw keep('UNCOMMITTED_WORK', `${worktree} has work that is on no branch: ${listSome(unkept)}.`, discard);
  }

  // Said first, since the branch is the only sign of a merge by hand.
  if (landed && state && state.phase !== 'merged') log.append(id, recordMerged(repo, id, landed));
  await removeWorkspace(repo, id);
  if (tip) await deleteBranch(repo, branch, tip);
  if (!landed || forgets) {
    log.forget(id);
    rmSync(featureFolder(repo.root, id), { recursive: true, force: true });
  }
  return { tip, merged: landed !== null };
}
