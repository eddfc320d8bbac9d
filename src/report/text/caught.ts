import type { Audit } from '../../core/coverage/audit.ts';
import { agentWork } from '../../core/cycle/audit-digest.ts';
import { labelOf } from '../../core/spec/manifest.ts';
import { abridge } from '../../core/words.ts';
import { firstOf } from './layout.ts';

/** What a round's audit sends back to an agent, a line each. */
export function caughtLines(audit: Audit): string[] {
  const { entries, checks, findings } = agentWork(audit);
  const caught = [
    ...checks.map(({ name, cause }) => `The check "${name}" did not pass. ${cause}`),
    ...entries.map((entry) => `${labelOf(entry)}  ${entry.reason}`),
    ...findings.map(({ message }) => message),
  ];
  return firstOf(caught, 5, (line) => [`✗ ${abridge(line, 160)}`]);
}
