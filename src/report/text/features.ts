import type { AuditSummary, FeatureSummary } from '../../core/cycle/feature-report.ts';
import { inWords, shellWord, shortSha } from '../../core/words.ts';
import { countsLine } from '../counts.ts';
import { page, table } from './layout.ts';

type Standing = Pick<FeatureSummary, 'outcome' | 'stage' | 'paused_until'> & { stale?: boolean };

const MARKS = {
  ready: '✓',
  merged: '✓',
  needs_human: '?',
  failed: '✗',
  interrupted: '!',
  queued: '·',
  running: '·',
  paused: '·',
};

export function outcomeWords({ outcome, stage, paused_until, stale }: Standing): string {
  if (outcome === 'running' && stage) return `running ${inWords(stage)}`;
  if (outcome === 'paused' && paused_until) return `paused until ${new Date(paused_until).toLocaleTimeString()}`;
  return `${outcome === 'needs_human' ? 'needs a person' : outcome}${stale ? ' (stale)' : ''}`;
}

/** Empty before the first audit, and where the outcome has said it already. */
export const conclusionWords = ({ rollup, outcome, conclusion }: FeatureSummary): string =>
  rollup && conclusion !== outcome ? inWords(conclusion) : '';

export const MERGE_REFUSED = 'Its merge was refused.';

export const staleWords = ({ branch, head_sha }: Pick<FeatureSummary, 'branch' | 'head_sha'>): string =>
  `${branch} has moved since ${shortSha(head_sha)}, so this evidence is stale.`;

export const markOf = ({ outcome, stale }: Standing): string => (stale ? '!' : MARKS[outcome]);

export function featuresText(features: FeatureSummary[], audited: AuditSummary[] = []): string {
  if (features.length + audited.length === 0)
    return page('No feature has been run or audited here yet.', 'Next: surety run <spec>, or surety audit <spec>');
  const rows = features.map((feature) => [
    `${markOf(feature)} ${feature.feature_id}`,
    outcomeWords(feature),
    conclusionWords(feature),
    feature.rollup ? countsLine(feature.rollup) : '',
    remarkOn(feature),
  ]);
  const stuck = features.find(({ stop_reason }) => stop_reason && stop_reason !== 'stopped');
  const pending = features.find((feature) => feature.outcome !== 'ready' && feature.next_actions.length > 0);
  const next = stuck
    ? `surety status ${shellWord(stuck.feature_id)}`
    : (pending ?? features.find(({ outcome }) => outcome === 'ready'))?.next_actions[0];
  const open = audited.find((audit) => !isVerified(audit));
  const command = next ?? (open && `surety explain ${shellWord(open.feature_id)}`);
  return page(table([...rows, ...audited.map(auditRow)], '  '), command && `Next: ${command}`);
}

function remarkOn({ stop_detail, merge_refused, built_on }: FeatureSummary): string {
  if (merge_refused) return MERGE_REFUSED;
  return stop_detail[0] ?? (built_on.length > 0 ? `Built on top of ${built_on.join(' and ')}.` : '');
}

const isVerified = ({ conclusion }: AuditSummary) => conclusion.startsWith('verified');

const auditRow = (audit: AuditSummary): string[] => [
  `${isVerified(audit) ? '✓' : '✗'} ${audit.feature_id}`,
  `audited at ${shortSha(audit.head_sha)}`,
  inWords(audit.conclusion),
  countsLine(audit.rollup),
];
