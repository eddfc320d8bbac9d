import { unique } from '../../core/collections.ts';
import type { ArtifactId, FeatureState } from '../../core/cycle/state.ts';
import { type Summary, summarise } from '../../core/cycle/summary.ts';
import { heldClaims } from '../../core/cycle/turns.ts';
import { git } from '../../git/git.ts';
import { isAncestor, readFiles } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { artifactsOf } from '../../store/feature-folder.ts';
import type { Position, StepResult } from '../protocol.ts';
import { commitFiles, fetchFeatures, moveRefs, type RefMove, recordRef, trackingRef } from './remote.ts';

/** What origin keeps of a feature. It outlives the workflow, whose history Temporal deletes after a while. */
export interface FeatureRecord {
  position: Position;
  state: FeatureState;
  /** The manifest as it was extracted, so that every clone gives it the same version. */
  bootstrap: ArtifactId;
  /** Where each step was taken, and so where its logs are. */
  trail: string[];
  /** What came of the step at `position`. */
  result?: StepResult;
  /** That step's unfinished work, from a worker that shut down. */
  checkpoint?: string;
  /** The commit in which it was merged. Its dependents build on that, pushed or not. */
  landed_at?: string;
}

/** As much of a record as lists and turns need. */
export interface IndexCard {
  summary: Summary;
  active: boolean;
  cycle_id: string;
  claims: string[];
  /** The commit that its pull request was last given. */
  published?: string;
  landed_at?: string;
}

/** A feature's two refs on origin, as last fetched. */
export interface Refs {
  feature_id: string;
  commit: string;
  branch: string | null;
}

export type Stored = Refs & { record: FeatureRecord };

export async function listRefs(repo: Repository, featureId = ''): Promise<Refs[]> {
  const format = '--format=%(refname) %(objectname)';
  const listing = await git(repo.root, ['for-each-ref', format, recordRef(featureId), trackingRef(featureId)]);
  const tips = new Map(listing.split('\n').map((line) => line.split(' ') as [string, string]));
  return [...tips].flatMap(([ref, commit]) => {
    const feature_id = ref.slice(recordRef('').length);
    return ref === recordRef(feature_id)
      ? { feature_id, commit, branch: tips.get(trackingRef(feature_id)) ?? null }
      : [];
  });
}

async function readEach<Value>(repo: Repository, features: Refs[], path: string): Promise<[Refs, Value][]> {
  const texts = await readFiles(
    repo,
    features.map(({ commit }) => ({ commit, path })),
  );
  return features.flatMap((refs, index) => (texts[index] ? [[refs, JSON.parse(texts[index])]] : []));
}

export async function readCards(repo: Repository, features: Refs[]): Promise<(Refs & IndexCard)[]> {
  return (await readEach<IndexCard>(repo, features, 'card.json')).map(([refs, card]) => ({ ...card, ...refs }));
}

export async function readRecords(repo: Repository, features: Refs[]): Promise<Stored[]> {
  return (await readEach<FeatureRecord>(repo, features, 'record.json')).map(([refs, record]) => ({ ...refs, record }));
}

/** The record as origin has it now. The commits of `alongside` are fetched with it. */
export async function fetchRecord(repo: Repository, featureId: string, alongside: string[] = []) {
  await fetchFeatures(repo, unique([featureId, ...alongside]));
  return (await readRecords(repo, await listRefs(repo, featureId)))[0] ?? null;
}

/** Whatever looks like an artifact's id. Those that name none are passed over, so a new field needs no code here. */
const hashesIn = (value: unknown): string[] => unique(JSON.stringify(value).match(/\b[0-9a-f]{64}\b/g) ?? []);
const artifactPath = (id: string) => `artifacts/${id}.json`;

/** Copies the artifacts that each `value` names into its feature's folder. */
export async function unpackArtifacts(repo: Repository, wanted: { refs: Refs; value: unknown }[]): Promise<void> {
  const missing = wanted.flatMap(({ refs: { feature_id, commit }, value }) => {
    const artifacts = artifactsOf(repo.root, feature_id);
    return hashesIn(value).flatMap((id) => (artifacts.find(id) ? [] : { artifacts, commit, path: artifactPath(id) }));
  });
  const texts = await readFiles(repo, missing);
  for (const [index, text] of texts.entries()) if (text) missing[index]?.artifacts.put(JSON.parse(text));
}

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
