import type { Answer } from '../../core/answer.ts';
import { SuretyError } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import { isFindingId } from '../../core/sign-offs/resolve.ts';
import { obligationFinder, selectObligations } from '../../core/sign-offs/select.ts';
import type { Manifest } from '../../core/spec/manifest.ts';
import { lastAudit } from '../feature-files.ts';
import { signature } from '../record-sign-offs.ts';
import { keysIn, openDesk, type SignedOff, type SignOffOptions, sign } from './sign-off-desk.ts';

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
