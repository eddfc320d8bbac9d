import type { FeatureReport, FeatureSummary, ReviewItem } from '../../core/cycle/feature-report.ts';
import { labelOf } from '../../core/spec/manifest.ts';
import { tokensOf } from '../../core/usage.ts';
import { abridge, count, inWords, shellWord, shortSha } from '../../core/words.ts';
import { countsLine } from '../counts.ts';
import { nextCommand } from '../verdicts.ts';
import { auditBlocks } from './audit.ts';
import { conclusionWords, MERGE_REFUSED, outcomeWords, staleWords } from './features.ts';
import { indented, page, placeOf } from './layout.ts';

export function featureText({ summary, audit, review_findings, proposal }: FeatureReport): string {
  const { feature_id, rollup, head_sha, stop_reason } = summary;
  const headline = [
    feature_id,
    outcomeWords(summary),
    conclusionWords(summary),
    rollup && countsLine(rollup),
    `at ${shortSha(head_sha)}`,
  ];
  const signOff = stop_reason === 'sign_off_wanted' && audit && nextCommand(audit);
  const next = signOff ? [signOff, `surety resume ${shellWord(feature_id)}`] : summary.next_actions;
  return page(
    headline.filter(Boolean).join('  '),
    summary.stop_detail.flatMap((line) => indented(line, 2)),
    summary.stale && `  ! ${staleWords(summary)}`,
    summary.merge_refused && `  ! ${MERGE_REFUSED}`,
    proposal && proposalLines(proposal),
    ...(audit ? auditBlocks(audit) : []),
    review_findings.flatMap(reviewLines),
    factLines(summary),
    next.map((action, index) => `${index === 0 ? 'Next:' : 'Then:'} ${action}`),
  );
}

function factLines({ outcome, branch, base_ref, built_on, pull_request, usage }: FeatureSummary): string[] {
  const tokens = tokensOf(usage);
  const spent = [
    count(usage.agent_calls, 'agent call'),
    tokens > 0 && count(tokens, 'token'),
    usage.cost_usd > 0 && `$${usage.cost_usd.toFixed(2)}`,
  ];
  const stacked = built_on.length > 0 ? `, built on top of ${built_on.join(' and ')}` : '';
  const place = outcome === 'merged' ? `Merged into ${base_ref ?? 'its base'}` : `On ${branch}${stacked}`;
  return [`  ${place}. ${spent.filter(Boolean).join(', ')}.`, ...(pull_request ? [`  ${pull_request}`] : [])];
}

function reviewLines(finding: ReviewItem): string[] {
  const mark = finding.blocks_approval ? '✗' : '·';
  return [
    `  ${mark} ${finding.id}  ${finding.severity}  ${abridge(finding.title, 160)}  ${placeOf(finding)}`.trimEnd(),
  ];
}

function proposalLines({ plan, manifest }: NonNullable<FeatureReport['proposal']>): string[] {
  const labels = new Map(manifest.obligations.map((obligation) => [obligation.obligation_id, labelOf(obligation)]));
  const slices = (plan.slices ?? []).map(
    ({ title, obligation_ids }, index) =>
      `  Slice ${index + 1}  ${title}: ${obligation_ids.map((id) => labels.get(id)).join(', ')}`,
  );
  const proposals = (plan.plan_trace ?? []).flatMap(({ obligation_id, disposition, kind = 'change', notes }) => {
    const to = disposition === 'in_scope' ? kind : inWords(disposition);
    return to === 'change' ? [] : `  ? ${labels.get(obligation_id)}  ${to}: ${abridge(notes, 140)}`;
  });
  const files = Object.entries(plan.files).flatMap(([verb, paths]) =>
    paths.length > 0 ? `  To ${verb}: ${paths.join(', ')}` : [],
  );
  const confirm = proposals.length > 0 ? [`  Agree to these with \`surety confirm ${manifest.feature_id}\`.`] : [];
  return [...indented(plan.summary, 2), ...files, ...slices, ...proposals, ...confirm];
}
