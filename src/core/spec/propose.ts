import { SuretyError } from '../errors.ts';
import type { Finding } from '../finding.ts';
import { sha256 } from '../hash.ts';
import { doubtsAbout } from './doubts.ts';
import { type Extraction, extractObligations } from './extract.ts';
import { refuseUnreadable, type SpecFile } from './limits.ts';
import type { Manifest, Obligation } from './manifest.ts';
import { idsOf } from './manifest.ts';
import { normaliseText } from './markdown/normalise.ts';

export interface Proposal {
  bootstrapManifest: Manifest;
  created: boolean;
  updated: boolean;
  generation_mode: Extraction['mode'];
  findings: Finding[];
  /** Against the existing manifest. Both are empty when there was none. */
  added: Obligation[];
  removed: Obligation[];
}

/**
 * The proposal port: infers a bootstrap manifest. A stored one is never trusted for its obligations, only for its
 * version, which moves on when the spec has changed.
 */
export function proposeManifest(input: { featureId: string; files: SpecFile[]; existing?: Manifest | null }): Proposal {
  const { featureId, existing } = input;
  refuseUnreadable(input.files);
  const files = input.files.map(({ path, text }) => ({ path, text: normaliseText(text) }));
  const extracted = extractObligations(files);
  const { obligations } = extracted;
  const findings = [...doubtsAbout(obligations, files[0]?.path ?? featureId), ...extracted.findings];
  const spec_sha256 = sha256(files.map(({ text }) => text).join('\0'));
  const added = existing ? onlyIn(obligations, existing.obligations) : [];
  const removed = existing ? onlyIn(existing.obligations, obligations) : [];
  const isChanged = existing?.spec_sha256 !== spec_sha256 || added.length + removed.length > 0;
  return {
    bootstrapManifest: {
      feature_id: featureId,
      manifest_version: (existing?.manifest_version ?? 0) + (isChanged ? 1 : 0),
      artifact_type: 'bootstrap',
      spec_sha256,
      obligations,
      findings,
    },
    created: !existing,
    updated: Boolean(existing) && isChanged,
    generation_mode: extracted.mode,
    findings,
    added,
    removed,
  };
}

/** Null when the text is empty, too large or no spec at all. */
export function proposeIfReadable(featureId: string, files: SpecFile[]): Manifest | null {
  try {
    return proposeManifest({ featureId, files }).bootstrapManifest;
  } catch (error) {
    if (error instanceof SuretyError) return null;
    throw error;
  }
}

function onlyIn(obligations: Obligation[], others: Obligation[]): Obligation[] {
  const ids = new Set(idsOf(others));
  return obligations.filter(({ obligation_id }) => !ids.has(obligation_id));
}
