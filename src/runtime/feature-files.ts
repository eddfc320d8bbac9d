import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Audit } from '../core/coverage/audit.ts';
import { SuretyError } from '../core/errors.ts';
import type { Plan } from '../core/plan/plan.ts';
import type { Manifest } from '../core/spec/manifest.ts';
import type { Proposal } from '../core/spec/propose.ts';
import { ensureSuretyFolder, featureFolder } from '../store/feature-folder.ts';
import { readRecord, writeIfChanged, writeJson } from '../store/files.ts';
import { type Origin, readOrigin, updateOrigin } from '../store/origin.ts';
import type { Inputs } from './inputs.ts';
import type { Spec } from './specs.ts';

export const featureFile = (root: string, featureId: string, name: string): string =>
  join(featureFolder(root, featureId), name);

export const specText = ({ files }: Spec): string => files.map(({ text }) => text).join('\n\n');

/** Two specs with one name would share a plan and a branch. */
export function refuseTakenId(root: string, { feature_id, location }: Spec): void {
  const origin = readOrigin(root, feature_id);
  if (!origin || origin.spec_path === location.path || !(origin.run || origin.planned_by)) return;
  if (!existsSync(join(root, origin.spec_path))) return;
  throw idTaken(feature_id, location.path, origin.spec_path);
}

export const idTaken = (featureId: string, one: string, other: string): SuretyError =>
  new SuretyError('FEATURE_ID_TAKEN', `${one} and ${other} are both the feature "${featureId}".`, {
    next: 'Rename one of them.',
  });

export function saveManifests(
  root: string,
  { inputs, proposal }: { inputs: Inputs; proposal: Pick<Proposal, 'bootstrapManifest'> },
): void {
  const { feature_id, manifest } = inputs;
  const file = (name: string) => featureFile(root, feature_id, name);
  ensureSuretyFolder(root);
  updateOrigin(root, feature_id, { spec_path: inputs.location.path });
  writeIfChanged(file('spec.md'), specText(inputs));
  writeJson(file('spec.manifest.bootstrap.json'), proposal.bootstrapManifest);
  writeJson(file('spec.manifest.json'), manifest);
  if (manifest.artifact_type === 'verified') writeJson(file('spec.manifest.verified.json'), manifest);
  else rmSync(file('spec.manifest.verified.json'), { force: true });
}

export function savePlan(root: string, plan: Plan, planned_by: Origin['planned_by']): void {
  writeJson(featureFile(root, plan.feature_id, 'plan.json'), plan);
  updateOrigin(root, plan.feature_id, { planned_by, delivered_at: undefined });
}

export const saveAudit = (root: string, audit: Audit): void =>
  writeJson(featureFile(root, audit.feature_id, 'coverage-audit.json'), audit);

export const lastAudit = (root: string, featureId: string): Audit | null =>
  readRecord<Audit>(featureFile(root, featureId, 'coverage-audit.json'), 'entries');

export const lastManifest = (root: string, featureId: string, name = 'spec.manifest.json'): Manifest | null =>
  readRecord<Manifest>(featureFile(root, featureId, name), 'obligations');
