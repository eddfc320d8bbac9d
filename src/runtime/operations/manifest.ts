import { type Answer, answer } from '../../core/answer.ts';
import type { Manifest, Obligation } from '../../core/spec/manifest.ts';
import { idsOf } from '../../core/spec/manifest.ts';
import { noObligations } from '../../core/spec/no-obligations.ts';
import { takeInFromCheckout } from '../checkout-intake.ts';
import { saveManifests } from '../feature-files.ts';
import { findSpec } from '../specs.ts';
import { enter, type Place } from './place.ts';

export interface ManifestOptions extends Place {
  spec: string;
  /** A person's promotion of every obligation. */
  accept?: boolean;
}

export interface ManifestReport extends Manifest {
  spec_path: string;
  /** Since the manifest was last generated on this machine. */
  added: Obligation[];
  removed: Obligation[];
}

/** The obligations of a spec. */
export async function manifest(options: ManifestOptions): Promise<Answer<ManifestReport>> {
  const { repo, cwd } = await enter(options);
  const spec = findSpec(repo, cwd, options.spec);
  let intake = await takeInFromCheckout(repo, spec);
  const obligations = idsOf(intake.inputs.manifest.obligations);
  if (options.accept && obligations.length > 0) {
    const { recordSignOffs, signature } = await import('../record-sign-offs.ts');
    await recordSignOffs(repo, spec, { accepted: { ...(await signature(repo)), obligations } });
    intake = await takeInFromCheckout(repo, spec);
  }
  saveManifests(repo.root, intake);

  const { added, removed } = intake.proposal;
  const report = { ...intake.inputs.manifest, spec_path: spec.location.path, added, removed };
  return answer(report, obligations.length === 0 ? noObligations(spec.location.path, report) : null);
}
