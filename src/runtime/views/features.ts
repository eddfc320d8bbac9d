import { existsSync, statSync } from 'node:fs';
import type { FeatureRow } from '../../report/html/view.ts';
import type { WithMailbox } from '../cycle/mailbox.ts';
import { featureFile, lastAudit } from '../feature-files.ts';
import { knownFeatures } from '../known-features.ts';
import { enter, type Place } from '../operations/place.ts';
import { status } from '../operations/status.ts';
import { auditRow, runRow } from './rows.ts';

/** The list is asked for every second, and an audit can be megabytes long. */
const auditRows = new Map<string, { version: string; row: FeatureRow | null }>();

/** Every feature that has been run or audited, by name. */
export async function featureRows(options: Place & WithMailbox): Promise<FeatureRow[]> {
  const [{ repo }, { data }] = await Promise.all([enter(options), status(options)]);
  const run = new Set(data.features.map(({ feature_id }) => feature_id));
  const audited = knownFeatures(repo.root).flatMap((id) => (run.has(id) ? [] : (lastAuditRow(repo.root, id) ?? [])));
  return [...data.features.map(runRow), ...audited].sort((one, other) => (one.feature_id < other.feature_id ? -1 : 1));
}

function lastAuditRow(root: string, featureId: string): FeatureRow | null {
  const file = featureFile(root, featureId, 'coverage-audit.json');
  if (!existsSync(file)) return null;
  const { ino, mtimeMs } = statSync(file);
  const version = `${ino} ${mtimeMs}`;
  if (auditRows.get(file)?.version !== version) {
    const audit = lastAudit(root, featureId);
    auditRows.set(file, { version, row: audit && auditRow(audit) });
  }
  return auditRows.get(file)?.row ?? null;
}
