import { join } from 'node:path';
import type { RunSettings } from '../core/cycle/state.ts';
import { ensureSuretyFolder, featureFolder } from './feature-folder.ts';
import { readRecord, writeJson } from './files.ts';

/** Where a feature comes from. It lies beside the feature's files, so that a run can be resumed without its history. */
export interface Origin {
  spec_path: string;
  /** Set once `surety run` has taken the feature up. */
  run?: {
    base_ref: string | null;
    invocation: RunSettings;
    /** When a fleet has the feature: the commit of its record that this folder mirrors. */
    fleet?: string;
  };
  /** A cycle was recorded. If the history has none, it has been lost. */
  began?: true;
  /** Who wrote `plan.json`. */
  planned_by?: 'person' | 'run';
  /** The commit on which a run carried `plan.json` out. Once the base holds it, the plan is spent. */
  delivered_at?: string;
}

const fileOf = (root: string, featureId: string) => join(featureFolder(root, featureId), 'origin.json');

export const readOrigin = (root: string, featureId: string): Origin | null =>
  featureId.includes('/') ? null : readRecord<Origin>(fileOf(root, featureId));

export function updateOrigin(root: string, featureId: string, changes: Partial<Origin>): void {
  ensureSuretyFolder(root);
  writeJson(fileOf(root, featureId), { ...readOrigin(root, featureId), ...changes });
}
