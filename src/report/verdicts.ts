import type { Audit, AuditEntry } from '../core/coverage/audit.ts';
import { isBlocking } from '../core/finding.ts';
import { labelOf } from '../core/spec/manifest.ts';
import { inWords, shellWord } from '../core/words.ts';

export const needsAttention = ({ verdict, awaits_checks }: AuditEntry): boolean =>
  (verdict === 'open' && !awaits_checks) || verdict === 'unconfirmed';

/** Its tests pass, and the proof runs left a doubt that the entry names. */
export const isDoubted = ({ verdict, reason }: AuditEntry): boolean => verdict === 'tested' && reason !== null;

export const verdictWords = ({ not_linked, conclusion }: Audit): string =>
  not_linked && conclusion !== 'failed' ? 'not linked yet' : inWords(conclusion);

/** The one command that takes this audit furthest. */
export function nextCommand(audit: Audit): string | null {
  const [id, spec] = [shellWord(audit.feature_id), shellWord(audit.spec.path)];
  const open = audit.entries.find((entry) => needsAttention(entry) && entry.gap);
  if (audit.findings.some(({ code }) => code === 'SPEC_MANIFEST_MISSING')) return `surety manifest ${spec}`;
  if (audit.not_linked) return `surety link ${spec}`;
  if (open) return `surety explain ${id} ${shellWord(labelOf(open))}`;
  if (audit.entries.some(({ proposal, verdict }) => proposal && verdict === 'unconfirmed'))
    return `surety confirm ${id}`;
  const unsigned = audit.entries.find(needsAttention);
  const waivable = unsigned
    ? labelOf(unsigned)
    : audit.findings.find((found) => isBlocking(found) && found.requires_human && found.id)?.id;
  if (waivable) return `surety waive ${id} ${shellWord(waivable)} --reason "…"`;
  const doubted = audit.blocked ? undefined : audit.entries.find(isDoubted);
  return doubted ? `surety explain ${id} ${shellWord(labelOf(doubted))}` : null;
}
