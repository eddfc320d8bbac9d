import type { Finding } from '../finding.ts';
import { sha256 } from '../hash.ts';
import { doubtsAbout } from './doubts.ts';
import { extractObligations } from './extract.ts';
import { refuseUnreadable, type SpecFile } from './limits.ts';
import { INVENTORY_RULE, type Manifest, type Obligation } from './manifest.ts';
import { normaliseText } from './markdown/normalise.ts';

export interface Proposal {
  bootstrapManifest: Manifest;
  created: boolean;
  updated: boolean;
  generation_mode: 'inventory' | 'structure' | 'prose';
  findings: Finding[];
  /** Against the existing manifest. Both are empty when there was none. */
  added: Obligation[];
  removed: Obligation[];
}

/** The proposal port: infers a bootstrap manifest, or hands back the existing one when the spec has not changed. */
export function proposeManifest(input: { featureId: string; files: SpecFile[]; existing?: Manifest | null }): Proposal {
  const { featureId, existing } = input;
  refuseUnreadable(input.files);
  const files = input.files.map(({ path, text }) => ({ path, text: normaliseText(text) }));
  const spec_sha256 = sha256(files.map(({ text }) => text).join('\0'));
  const isSameText = existing?.spec_sha256 === spec_sha256;
  if (isSameText && isProposalFor(existing, featureId, files)) return proposal(existing, existing);

  const { obligations, findings } = extractObligations(files);
  const manifest: Manifest = {
    feature_id: featureId,
    manifest_version: (existing?.manifest_version ?? 0) + (isSameText ? 0 : 1),
    artifact_type: 'bootstrap',
    spec_sha256,
    obligations,
    findings: [...doubtsAbout(obligations, files[0]?.path ?? featureId), ...findings],
  };
  return proposal(manifest, existing);
}

/** A spec that has moved has the same obligations, in other places. */
function isProposalFor(manifest: Manifest, featureId: string, files: SpecFile[]): boolean {
  const paths = new Set(files.map(({ path }) => path));
  return (
    manifest.artifact_type === 'bootstrap' &&
    manifest.feature_id === featureId &&
    manifest.obligations.length > 0 &&
    manifest.obligations.every(({ generated_from }) => paths.has(generated_from.path))
  );
}

function proposal(manifest: Manifest, existing?: Manifest | null): Proposal {
  const { obligations, findings } = manifest;
  const isProse = obligations.every(({ generation_confidence }) => generation_confidence === 'low');
  return {
    bootstrapManifest: manifest,
    created: !existing,
    updated: Boolean(existing) && existing?.spec_sha256 !== manifest.spec_sha256,
    generation_mode: obligations[0]?.generation_rule === INVENTORY_RULE ? 'inventory' : isProse ? 'prose' : 'structure',
    findings,
    added: existing ? onlyIn(manifest, existing) : [],
    removed: existing ? onlyIn(existing, manifest) : [],
  };
}

function onlyIn(manifest: Manifest, other: Manifest): Obligation[] {
  const ids = new Set(other.obligations.map(({ obligation_id }) => obligation_id));
  return manifest.obligations.filter(({ obligation_id }) => !ids.has(obligation_id));
}
