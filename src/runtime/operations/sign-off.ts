import { type Answer, answer } from '../../core/answer.ts';
import { groupBy } from '../../core/collections.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import { SuretyError } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import { traceReader } from '../../core/plan/trace.ts';
import { excusedBy, isFindingId, resolveSignOffs, waivedReviewFindings } from '../../core/sign-offs/resolve.ts';
import { obligationFinder, selectObligations } from '../../core/sign-offs/select.ts';
import type { SignOffs } from '../../core/sign-offs/sign-offs.ts';
import { marksOf, trustedSignOffs } from '../../core/sign-offs/trust.ts';
import { signOffsPathOf } from '../../core/spec/locate.ts';
import { labelOf, type Manifest, type Obligation } from '../../core/spec/manifest.ts';
import { inWords } from '../../core/words.ts';
import type { Repository } from '../../git/repository.ts';
import { artifactsOf } from '../../store/feature-folder.ts';
import { marksMadeHere, recordMarks } from '../../store/sign-off-marks.ts';
import { takeInFromCheckout } from '../checkout-intake.ts';
import { localMailbox, type Mailbox, type WithMailbox } from '../cycle/mailbox.ts';
import { lastAudit, saveManifests } from '../feature-files.ts';
import { newestPlan } from '../plans.ts';
import { recordSignOffs, signature } from '../record-sign-offs.ts';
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

/** Lets obligations or findings go, with who, when and why. `targets` may hold lists and ranges. */
export async function waive(
  options: SignOffOptions & { targets: string[]; reason: string },
): Promise<Answer<SignedOff>> {
  const reason = options.reason.trim();
  if (!reason) throw new SuretyError('USAGE', 'A waiver needs a reason.', { next: 'Say why, with --reason "…".' });
  const desk = await openDesk(options);
  const { repo, spec, manifest, state } = desk;
  const reported = lastAudit(repo.root, spec.feature_id)?.findings ?? [];
  const targets = options.targets
    .flatMap((target) => (target.split(',').every((part) => isFindingId(part.trim())) ? target.split(',') : target))
    .map((target) => cutNamed(target.trim(), manifest, reported) ?? target.trim());

  const known = [...reported, ...(state?.review.ledger ?? [])];
  const findings = targets.filter(isFindingId).map((target) => {
    const id = known.find((finding) => finding.id?.toUpperCase() === target.toUpperCase())?.id;
    if (id) return id;
    throw new SuretyError('FINDING_UNKNOWN', `${spec.feature_id} has no finding ${target}.`, {
      next: `surety explain ${spec.feature_id}`,
    });
  });
  const obligations = selectObligations(
    manifest.obligations,
    targets.filter((target) => !isFindingId(target)),
  );

  const waiver = { reason, ...(await signature(repo)) };
  const keyOf = keysIn(manifest);
  const waivers = Object.fromEntries([
    ...obligations.map((obligation) => [keyOf(obligation), { ...waiver, obligation_id: obligation.obligation_id }]),
    // A later cycle numbers its findings from REV-001 again.
    ...findings.map((id) => [id, { ...waiver, ...(id.startsWith('REV-') && { cycle: state?.cycle_id }) }]),
  ]);
  return sign(
    desk,
    { waivers },
    Object.keys(waivers).map((key) => `${key} is waived: ${reason}`),
  );
}

/** An obligation that the change cut is in no manifest, so its name stands for the finding about it. */
function cutNamed(name: string, { obligations }: Manifest, findings: Finding[]): string | undefined {
  if (obligationFinder(obligations)(name).length > 0) return undefined;
  return findings.find(
    ({ code, obligation_id, subject }) =>
      code === 'OBLIGATION_CUT' && [obligation_id, subject].some((each) => each?.toLowerCase() === name.toLowerCase()),
  )?.id;
}

/** Agrees to every kind and deferral that the plan proposes, and to what was typed into the sign-off file by hand. */
export async function confirm(options: SignOffOptions): Promise<Answer<SignedOff>> {
  const desk = await openDesk(options);
  const { repo, spec, manifest, signOffs } = desk;
  const { ignored: typed } = trustedSignOffs(
    { links: {}, kinds: {}, waivers: {} },
    signOffs,
    marksMadeHere(repo, spec.feature_id),
  );
  recordMarks(repo, spec.feature_id, marksOf(signOffs));

  const plan = newestPlan(repo.root, spec);
  const traceOf = plan && traceReader(plan);
  const resolved = resolveSignOffs(signOffs, manifest);
  const excused = excusedBy(resolved);
  const keyOf = keysIn(manifest);
  const signer = await signature(repo);
  const additions: Pick<SignOffs, 'kinds' | 'waivers'> = { kinds: {}, waivers: {} };
  const signed = typed.map((entry) => `${entry}, as it stands in the file`);
  for (const obligation of manifest.obligations) {
    const { obligation_id } = obligation;
    const trace = traceOf?.(obligation_id);
    if (trace?.status !== 'mapped' || excused.has(obligation_id)) continue;
    const { disposition, kind = 'change', notes } = trace.entry;
    const key = keyOf(obligation);
    const lettingGo = disposition !== 'in_scope';
    if (!lettingGo && (kind === 'change' || resolved.kinds.has(obligation_id))) continue;
    if (!lettingGo) additions.kinds[key] = { kind, obligation_id };
    if (lettingGo || kind === 'manual')
      additions.waivers[key] = { reason: notes.trim() || 'Checked by a person', ...signer, obligation_id };
    signed.push(`${key} is ${lettingGo ? inWords(disposition) : kind}: ${notes}`);
  }
  return sign(desk, additions, signed);
}

interface Desk {
  repo: Repository;
  spec: Spec;
  manifest: Manifest;
  signOffs: SignOffs;
  mailbox: Mailbox;
  state: FeatureState | undefined;
}

async function openDesk(options: SignOffOptions): Promise<Desk> {
  const { repo, cwd } = await enter(options);
  const spec = findSpec(repo, cwd, options.feature);
  const intake = await takeInFromCheckout(repo, spec);
  const mailbox = (options.mailbox ?? localMailbox)(repo);
  const state = (await mailbox.look(spec.feature_id))?.state;
  return { repo, spec, manifest: intake.inputs.manifest, signOffs: intake.inputs.signOffs, mailbox, state };
}

async function sign(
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
function keysIn({ obligations }: Manifest): (obligation: Obligation) => string {
  const byLabel = groupBy(obligations, labelOf);
  return (obligation) =>
    byLabel.get(labelOf(obligation))?.length === 1 ? labelOf(obligation) : obligation.obligation_id;
}
