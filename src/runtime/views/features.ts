import type { Repository } from '../../git/repository.ts';
import type { FeatureRow } from '../../report/html/view.ts';
import { knownFeatures } from '../../store/feature-folder.ts';
import type { Mailbox } from '../cycle/mailbox.ts';
import { featureFile, lastAudit } from '../feature-files.ts';
import { describeSummary } from '../feature-summary.ts';
import { versionOf, viewCache } from './cache.ts';
import { auditRow, runRow } from './rows.ts';

/** Where views are read from. It is opened once, since opening a repository takes a process. */
export interface Source {
  repo: Repository;
  mailbox: Mailbox;
}

const recall = viewCache<FeatureRow | null>();

/** Every feature that has been run or audited, by name. */
export async function featureRows({ repo: { root }, mailbox }: Source): Promise<FeatureRow[]> {
  const runs = (await mailbox.list()).map(({ summary, tip }) => runRow(describeSummary(root, summary, tip)));
  const run = new Set(runs.map(({ feature_id }) => feature_id));
  const audits = knownFeatures(root).flatMap((id) => (run.has(id) ? [] : (lastAuditRow(root, id) ?? [])));
  return [...runs, ...audits].sort((one, other) => (one.feature_id < other.feature_id ? -1 : 1));
}

function lastAuditRow(root: string, featureId: string): FeatureRow | null {
  const file = featureFile(root, featureId, 'coverage-audit.json');
  return recall(file, versionOf(file), () => {
    const audit = lastAudit(root, featureId);
    return audit && auditRow(audit);
  });
}
