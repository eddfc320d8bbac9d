import { selectObligations } from '../sign-offs/select.ts';
import type { Manifest, Scenario } from '../spec/manifest.ts';
import { idsOf } from '../spec/manifest.ts';
import type { Audit, AuditEntry } from './audit.ts';

export type ExplainedEntry = AuditEntry & { notes?: string; scenarios?: Scenario[] };

export type Explanation = Pick<Audit, 'feature_id' | 'head_sha' | 'conclusion' | 'rollup' | 'findings'> & {
  entries: ExplainedEntry[];
};

/** An audit's entries beside the spec's own words: all of them, or those that `reference` names. */
export function explainAudit(audit: Audit, manifest: Manifest | null, reference?: string): Explanation {
  const { feature_id, head_sha, conclusion, rollup } = audit;
  const obligations = new Map(manifest?.obligations.map((obligation) => [obligation.obligation_id, obligation]));
  const chosen = reference === undefined ? audit.entries : selectObligations(audit.entries, [reference]);
  const ids = new Set(idsOf(chosen));
  return {
    feature_id,
    head_sha,
    conclusion,
    rollup,
    findings: audit.findings.filter(({ obligation_id = '' }) => reference === undefined || ids.has(obligation_id)),
    entries: chosen.map((entry) => {
      const { notes, scenarios } = obligations.get(entry.obligation_id) ?? {};
      return { ...entry, notes, scenarios };
    }),
  };
}
