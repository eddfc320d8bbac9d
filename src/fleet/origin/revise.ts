import { unique } from '../../core/collections.ts';
import { summarise } from '../../core/cycle/summary.ts';
import { heldClaims } from '../../core/cycle/turns.ts';
import { isAncestor } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { artifactsOf } from '../../store/feature-folder.ts';
import { artifactPath, type FeatureRecord, fetchRecord, hashesIn, type IndexCard, type Stored } from './records.ts';
import { commitFiles, moveRefs, type RefMove, recordRef } from './remote.ts';

export interface RecordRevision {
  record: FeatureRecord;
  /** Names artifacts that the record does not name yet. */
  enclosing?: unknown;
  /** Also moves the feature's branch. It moves anyway when the feature finishes. */
  withBranch?: boolean;
}

/**
 * Adds a commit to the feature's record, unless `revise` declines. When another writer got there first, `revise` is
 * asked again about what that one wrote. Returns the record that stands.
 */
export async function reviseRecord(
  repo: Repository,
  featureId: string,
  seen: Stored | null,
  revise: (current: FeatureRecord | undefined) => RecordRevision | null,
): Promise<FeatureRecord | undefined> {
  const revision = revise(seen?.record);
  if (!revision) return seen?.record;
  const to = await commitRevision(repo, seen, revision);
  const moves = [{ ref: recordRef(featureId), from: seen?.commit ?? null, to }];
  try {
    await moveRefs(repo, [...moves, ...(seen ? await branchMove(repo, seen, revision, to) : [])]);
    return revision.record;
  } catch (error) {
    const current = await fetchRecord(repo, featureId);
    if (current?.commit === seen?.commit && current?.branch === seen?.branch) throw error;
    return current?.commit === to ? revision.record : reviseRecord(repo, featureId, current, revise);
  }
}

/** Only artifacts that the record names leave the machine. Logs, prompts and transcripts never do. */
function commitRevision(repo: Repository, seen: Stored | null, { record, enclosing }: RecordRevision): Promise<string> {
  const { state, checkpoint, landed_at } = record;
  const { feature_id, cycle_id, head_sha, base_sha, behind } = state;
  const card: IndexCard = {
    summary: summarise(state),
    active: state.phase === 'active',
    cycle_id,
    claims: heldClaims(state),
    landed_at,
    published: state.publication?.head_sha,
  };
  const artifacts = artifactsOf(repo.root, feature_id);
  const enclosed = hashesIn([record, enclosing]).flatMap((id): [string, string][] => {
    const value = artifacts.find(id);
    return value ? [[artifactPath(id), JSON.stringify(value)]] : [];
  });
  const baseTips = behind.flatMap((upstream) => (upstream.feature_id ? [] : upstream.head_sha));
  return commitFiles(
    repo,
    `${feature_id}: ${card.summary.outcome}`,
    [seen?.commit ?? null, ...unique([head_sha, base_sha, ...baseTips, checkpoint ?? landed_at ?? head_sha])],
    [['record.json', JSON.stringify(record)], ['card.json', JSON.stringify(card)], ...enclosed],
  );
}

/** A branch with commits that the record has never held is a person's, and stays. The feature then shows as stale. */
async function branchMove(
  repo: Repository,
  seen: Stored,
  revision: RecordRevision,
  commit: string,
): Promise<RefMove[]> {
  const { phase, branch, head_sha, publication } = revision.record.state;
  // Publishing decides what a pull request shows.
  if (publication) return [];
  const finishes = phase === 'finished' && seen.record.state.phase === 'active';
  if (!(finishes || revision.withBranch) || seen.branch === head_sha) return [];
  if (seen.branch && !(await isAncestor(repo, seen.branch, commit))) return [];
  return [{ ref: `refs/heads/${branch}`, from: seen.branch, to: head_sha }];
}
