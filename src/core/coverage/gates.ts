import type { Config } from '../config/config.ts';
import type { CheckOutcome } from '../proof/evidence.ts';

const MODE_PREFIX = /^(fast|full|merge):/;

/** The checks that a trace means by `test`, `full:test`, `configured-test` or a mode alone. */
export function checksNamed(reference: string, config: Config, proposed: readonly string[] = []): string[] {
  const name = reference.trim().replace(MODE_PREFIX, '');
  const names = [...Object.keys(config.checks), ...proposed];
  const exact = names.filter((each) => each === name || `configured-${each}` === name);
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

  const named = new Set(references.flatMap((reference) => checksNamed(reference, config, ran)));
  const relied = outcomes.filter(({ name, required }) => (named.size > 0 ? named.has(name) : required));
  if (outcomes.length === 0) return { reason: 'No check ran.', unknown: false };
  // A failure that the base has too says nothing against this obligation. The conclusion still counts it.
  const failed = relied.find(({ result, inherited }) => result !== 'pass' && !inherited);
  return failed ? { reason: `The check "${failed.name}" did not pass.`, unknown: false } : null;
}
