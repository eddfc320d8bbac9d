import { CONFIG_FILE, policyOf } from '../core/config/config.ts';
import { selectObligations } from '../core/sign-offs/select.ts';
import { isInRepository, sharesItsFolder } from '../core/spec/locate.ts';
import type { Manifest } from '../core/spec/manifest.ts';
import { promoteManifest } from '../core/spec/promote.ts';
import { type Proposal, proposeManifest } from '../core/spec/propose.ts';
import { git } from '../git/git.ts';
import { readFilesAt } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';
import { lastManifest } from './feature-files.ts';
import type { Rules } from './rules.ts';
import type { Spec } from './specs.ts';

/** A spec with its manifest and the rules that it is judged by. Plain data, so that a run can keep it as an artifact. */
export interface Inputs extends Spec, Omit<Rules, 'sidecar'> {
  /** The one in effect. */
  manifest: Manifest;
  /** The policy wants a verified manifest for this spec, and there is none. */
  manifestRequired: boolean;
}

export interface Intake {
  inputs: Inputs;
  proposal: Proposal;
}

/** Extracts and promotes the manifest. `only` replaces the scope of the sign-off file. */
export async function takeIn(
  repo: Repository,
  spec: Spec,
  { sidecar, ...rules }: Rules,
  only?: string[],
): Promise<Intake> {
  const featureId = spec.feature_id;
  const existing = lastManifest(repo.root, featureId, 'spec.manifest.bootstrap.json');
  const proposal = proposeManifest({ featureId, files: spec.files, existing });
  const bootstrapManifest = (sidecar && (await sidecarManifest(spec, sidecar))) ?? proposal.bootstrapManifest;

  const policy = policyOf(rules.config);
  const manifest = promoted(bootstrapManifest, rules);
  const manifestRequired =
    manifest.artifact_type !== 'verified' &&
    policy.mode === 'enforce' &&
    ((await isLegacy(repo, spec))
      ? !policy.allow_legacy_specs_without_manifest
      : policy.require_manifest_for_new_specs);

  const scope = only && selectObligations(manifest.obligations, only).map(({ obligation_id }) => obligation_id);
  const signOffs = scope ? { ...rules.signOffs, only: scope } : rules.signOffs;
  return { inputs: { ...spec, ...rules, signOffs, manifest, manifestRequired }, proposal };
}

/** The manifest in effect. A verified one names, among its findings, the obligations that stay advisory. */
export function promoted(
  bootstrapManifest: Manifest,
  { config, signOffs }: Pick<Rules, 'config' | 'signOffs'>,
): Manifest {
  const accepted = new Set(signOffs.accepted?.obligations);
  const promotion = promoteManifest({ bootstrapManifest, policy: policyOf(config), accepted });
  const { verifiedManifest, blocking_findings, advisory_findings } = promotion;
  return verifiedManifest
    ? { ...verifiedManifest, findings: [...blocking_findings, ...advisory_findings] }
    : bootstrapManifest;
}

/** A stale proposal must not displace the spec, and a folder of several specs has one sidecar between them. */
async function sidecarManifest(spec: Spec, sidecar: NonNullable<Rules['sidecar']>): Promise<Manifest | null> {
  const { readSidecarManifest } = await import('../core/spec/sidecar.ts');
  const manifest = readSidecarManifest({ featureId: spec.feature_id, ...sidecar });
  const { artifact_type, feature_id } = JSON.parse(sidecar.text);
  return artifact_type === 'bootstrap' || (sharesItsFolder(spec.location) && feature_id !== spec.feature_id)
    ? null
    : manifest;
}

/** Whether the commit that first added the config already had this spec. Adding it again makes no spec older. */
async function isLegacy(repo: Repository, { location }: Spec): Promise<boolean> {
  const additions = await git(repo.root, [
    'log',
    '--ignore-missing',
    '--diff-filter=A',
    '--no-renames',
    '--no-show-signature',
    '--format=%H',
    'HEAD',
    '--',
    CONFIG_FILE,
  ]);
  const commit = additions.split('\n').at(-1);
  if (!commit || !isInRepository(location.path)) return false;
  const texts = await readFilesAt(repo, commit, location.files);
  return texts.some((text) => text !== null);
}
