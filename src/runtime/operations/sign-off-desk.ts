import { type Answer, answer } from '../../core/answer.ts';
import { groupBy } from '../../core/collections.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import { waivedReviewFindings } from '../../core/sign-offs/resolve.ts';
import type { SignOffs } from '../../core/sign-offs/sign-offs.ts';
import { signOffsPathOf } from '../../core/spec/locate.ts';
import { labelOf, type Manifest, type Obligation } from '../../core/spec/manifest.ts';
import type { Repository } from '../../git/repository.ts';
import { artifactsOf } from '../../store/feature-folder.ts';
import { takeInFromCheckout } from '../checkout-intake.ts';
import { type Mailbox, mailboxOf, type WithMailbox } from '../cycle/mailbox.ts';
import { saveManifests } from '../feature-files.ts';
import { recordSignOffs } from '../record-sign-offs.ts';
import { findSpec, type Spec } from '../specs.ts';
import type { RunInputs } from '../steps/context.ts';
import { enter, type Place } from './place.ts';

export interface SignOffOptions extends Place, WithMailbox {
  /** A feature's id, or its spec. */
  feature: string;
}

export interface SignedOff {
  feature_id: string;
  /** The sign-off file, which is to be committed. */
  path: string;
  /** What was signed, a line each. */
  signed: string[];
  /** The feature has a run that stopped, and `resume` will take the sign-offs into account. */
  resumable: boolean;
}

/** What every sign-off is made against. */
interface Desk {
  repo: Repository;
  spec: Spec;
  manifest: Manifest;
  signOffs: SignOffs;
  mailbox: Mailbox;
  state: FeatureState | undefined;
}

export async function openDesk(options: SignOffOptions): Promise<Desk> {
  const { repo, cwd } = await enter(options);
  const spec = findSpec(repo, cwd, options.feature);
  const intake = await takeInFromCheckout(repo, spec);
  const mailbox = mailboxOf(repo, options);
  const state = (await mailbox.look(spec.feature_id))?.state;
  return { repo, spec, manifest: intake.inputs.manifest, signOffs: intake.inputs.signOffs, mailbox, state };
}

/** Records the additions, and hands them to a run that is under way. */
export async function sign(
  { repo, spec, mailbox, state }: Desk,
  additions: Partial<SignOffs>,
  signed: string[],
): Promise<Answer<SignedOff>> {
  const { feature_id } = spec;
  if (Object.values(additions).some((section) => Object.keys(section).length > 0))
    await recordSignOffs(repo, spec, additions);
  const intake = await takeInFromCheckout(repo, spec);
  saveManifests(repo.root, intake);
  if (state?.phase === 'active') {
    // Only the sign-offs reach a run that is under way. Other edits wait for a resume, which reconciles them.
    const artifacts = artifactsOf(repo.root, feature_id);
    const inputs = artifacts.get<RunInputs>(state.terms.inputs);
    const signOffs = { ...intake.inputs.signOffs, only: inputs.signOffs.only };
    const terms = {
      ...state.terms,
      inputs: artifacts.put({ ...inputs, signOffs }),
      waived_findings: waivedReviewFindings(signOffs),
    };
    await mailbox.send(feature_id, { type: 'signed_off', terms });
  }
  const resumable = state?.phase === 'finished' && state.halt !== null;
  return answer({ feature_id, path: signOffsPathOf(spec.location), signed, resumable });
}

/** An obligation's key in the sign-off file: its label, unless the spec uses that twice. */
export function keysIn({ obligations }: Manifest): (obligation: Obligation) => string {
  const byLabel = groupBy(obligations, labelOf);
  return (obligation) =>
    byLabel.get(labelOf(obligation))?.length === 1 ? labelOf(obligation) : obligation.obligation_id;
}
