import { type Config, runsOnlyAtMerge } from '../config/config.ts';
import type { CheckOutcome } from '../proof/evidence.ts';

const MODE_PREFIX = /^(fast|full|merge):/;

/** The checks that a trace means by `test`, `full:test`, `configured-test`, a check's command or a mode alone. */
function checksNamed(reference: string, config: Config, proposed: readonly string[] = []): string[] {
  const name = reference.trim().replace(MODE_PREFIX, '');
  const names = [...Object.keys(config.checks), ...proposed];
  const exact = names.filter((each) => [each, `configured-${each}`, config.checks[each]?.run].includes(name));
  if (exact.length > 0) return exact;
  return Object.entries(config.checks).flatMap(([each, { modes }]) =>
    modes.some((mode) => mode === name) ? each : [],
  );
}

/** Why the checks that an obligation relies on are no evidence for it, or null when they are. */
export function gateFault(references: readonly string[], config: Config, outcomes: CheckOutcome[]) {
  const ran = outcomes.map(({ name }) => name);
  const unknown = references.find((reference) => checksNamed(reference, config, ran).length === 0);
  if (unknown) return { reason: `Its trace names the check "${unknown}", which does not exist.`, unknown: true };

  const isPutOff = (name: string) =>
    !ran.includes(name) && Boolean(config.checks[name] && runsOnlyAtMerge(config.checks[name]));
  const putOff = references.find((reference) => checksNamed(reference, config, ran).every(isPutOff));
  if (putOff) return { reason: `Its trace names the check "${putOff}", which runs only at merge.`, unknown: true };

  const named = new Set(references.flatMap((reference) => checksNamed(reference, config, ran)));
  const relied = outcomes.filter(({ name, required }) => (named.size > 0 ? named.has(name) : required));
  if (outcomes.length === 0) return { reason: 'No check ran.', unknown: false };
  // A failure that the base has too says nothing against this obligation. The conclusion still counts it.
  const failed = relied.find(({ result, inherited }) => result !== 'pass' && !inherited);
  return failed ? { reason: `The check "${failed.name}" did not pass.`, unknown: false } : null;
}
