import type { Answer } from '../../core/answer.ts';
import { traceReader } from '../../core/plan/trace.ts';
import { excusedBy, resolveSignOffs } from '../../core/sign-offs/resolve.ts';
import type { SignOffs } from '../../core/sign-offs/sign-offs.ts';
import { marksOf, trustedSignOffs } from '../../core/sign-offs/trust.ts';
import { inWords } from '../../core/words.ts';
import { marksMadeHere, recordMarks } from '../../store/sign-off-marks.ts';
import { newestPlan } from '../plans.ts';
import { signature } from '../record-sign-offs.ts';
import { keysIn, openDesk, type SignedOff, type SignOffOptions, sign } from './sign-off-desk.ts';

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
