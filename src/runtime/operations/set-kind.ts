import type { Answer } from '../../core/answer.ts';
import { SuretyError } from '../../core/errors.ts';
import { Kind } from '../../core/sign-offs/kind.ts';
import { selectObligations } from '../../core/sign-offs/select.ts';
import { keysIn, openDesk, type SignedOff, type SignOffOptions, sign } from './sign-off-desk.ts';

/** Says what evidence obligations ask for. `targets` may hold lists and ranges. */
export async function setKind(
  options: SignOffOptions & { kind: string; targets: string[] },
): Promise<Answer<SignedOff>> {
  const { data: kind } = Kind.safeParse(options.kind);
  if (!kind) {
    throw new SuretyError('USAGE', `"${options.kind}" is not a kind.`, {
      next: `Choose from ${Kind.options.join(', ')}.`,
    });
  }
  const desk = await openDesk(options);
  const keyOf = keysIn(desk.manifest);
  const chosen = selectObligations(desk.manifest.obligations, options.targets);
  const kinds = Object.fromEntries(chosen.map((each) => [keyOf(each), { kind, obligation_id: each.obligation_id }]));
  const signed = Object.keys(kinds).map((key) => `${key} is of the kind ${kind}`);
  return sign(desk, { kinds }, signed);
}
