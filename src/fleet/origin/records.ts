import { unique } from '../../core/collections.ts';
import type { ArtifactId, FeatureState } from '../../core/cycle/state.ts';
import type { Summary } from '../../core/cycle/summary.ts';
import { git } from '../../git/git.ts';
import { readFiles } from '../../git/objects.ts';
import type { Repository } from '../../git/repository.ts';
import { artifactsOf } from '../../store/feature-folder.ts';
import type { Position, StepResult } from '../protocol.ts';
import { fetchFeatures, recordRef, trackingRef } from './remote.ts';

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
export const hashesIn = (value: unknown): string[] => unique(JSON.stringify(value).match(/\b[0-9a-f]{64}\b/g) ?? []);
export const artifactPath = (id: string): string => `artifacts/${id}.json`;

/** Copies the artifacts that each `value` names into its feature's folder. */
export async function unpackArtifacts(repo: Repository, wanted: { refs: Refs; value: unknown }[]): Promise<void> {
  const missing = wanted.flatMap(({ refs: { feature_id, commit }, value }) => {
    const artifacts = artifactsOf(repo.root, feature_id);
    return hashesIn(value).flatMap((id) => (artifacts.find(id) ? [] : { artifacts, commit, path: artifactPath(id) }));
  });
  const texts = await readFiles(repo, missing);
  for (const [index, text] of texts.entries()) if (text) missing[index]?.artifacts.put(JSON.parse(text));
}
