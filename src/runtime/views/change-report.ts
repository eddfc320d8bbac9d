import type { ChangeAudit } from '../../core/coverage/change-audit.ts';
import { changePage } from '../../report/change-page.ts';
import type { Place } from '../operations/place.ts';
import { auditHtml } from './report.ts';

/** One offline file, however many specs the change has. */
export async function changeHtml(change: ChangeAudit, place: Place = {}): Promise<string> {
  const reports = await Promise.all(change.audits.map((audit) => auditHtml(audit, place)));
  return reports[0] && reports.length === 1 ? reports[0] : changePage(change, reports);
}
