import type { ChangeAudit } from '../../core/coverage/change-audit.ts';
import { changePage } from '../../report/change-page.ts';
import type { Place } from '../operations/place.ts';
import { auditHtml } from './report.ts';

/** One offline file, however many specs the change has. */
export async function changeHtml(change: ChangeAudit, place: Place = {}): Promise<string> {
  const [first, ...others] = await Promise.all(change.audits.map((audit) => auditHtml(audit, place)));
  return first && others.length === 0 ? first : changePage(change, first ? [first, ...others] : []);
}
