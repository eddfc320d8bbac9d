import type { Audit, Rollup } from '../../core/coverage/audit.ts';
import type { FeatureSummary } from '../../core/cycle/feature-report.ts';
import { isBlocking } from '../../core/finding.ts';
import { tokensOf } from '../../core/usage.ts';
import { count } from '../../core/words.ts';
import type { FeatureRow } from '../../report/html/view.ts';
import { MERGE_REFUSED, staleWords } from '../../report/text/features.ts';

const coverageOf = ({ total_obligations, verified_count, verdicts }: Rollup) => ({
  total_obligations,
  verified_count,
  verdicts,
});

export function runRow(summary: FeatureSummary): FeatureRow {
  const { feature_id, outcome, stage, paused_until, stale, conclusion, rollup, usage } = summary;
  return {
    ...{ feature_id, outcome, stage, paused_until, stale, conclusion },
    coverage: rollup && coverageOf(rollup),
    cost_usd: usage.cost_usd,
    tokens: tokensOf(usage),
    attention: runAttention(summary),
  };
}

function runAttention({ stale, branch, head_sha, merge_refused, outcome, stop_detail }: FeatureSummary): string | null {
  if (outcome === 'merged') return null;
  if (stale) return staleWords({ branch, head_sha });
  if (merge_refused) return MERGE_REFUSED;
  return stop_detail[0] ?? (outcome === 'interrupted' ? 'The process that ran it has ended.' : null);
}

export function auditRow(audit: Audit): FeatureRow {
  const { feature_id, conclusion, rollup } = audit;
  return {
    ...{ feature_id, conclusion, outcome: 'audited', stage: null, paused_until: null, stale: false },
    coverage: coverageOf(rollup),
    cost_usd: 0,
    tokens: 0,
    attention: auditAttention(audit),
  };
}

function auditAttention({ conclusion, not_linked, rollup, findings }: Audit): string | null {
  const { open, unconfirmed } = rollup.verdicts;
  if (conclusion === 'failed') return 'A required check fails.';
  if (conclusion !== 'not_verified') return null;
  if (not_linked) return 'No test cites an obligation yet. Links do that without renaming a test.';
  if (open) return `${count(open, 'obligation is', 'obligations are')} open.`;
  if (unconfirmed) return `${count(unconfirmed, 'obligation awaits', 'obligations await')} a sign-off.`;
  return findings.find(isBlocking)?.message ?? 'A required check is unverified.';
}
