import type { ChangeAudit } from '../core/coverage/change-audit.ts';
import { notesOf, type Problem, problemsOf } from './problems.ts';
import { printable } from './text/layout.ts';

/** GitHub shows this many of each level for a step, and drops the rest. */
const MOST_SHOWN = 10;
const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' } as const;
/** A green job must not be taken for a verified change. */
const NOTHING_VERIFIED = new Set(['NO_SPEC', 'SPECS_ONLY']);

const data = (text: string) => printable(text).replace(/[%\n]/g, encodeURIComponent);
const property = (text: string) => data(text).replace(/[:,]/g, encodeURIComponent);

function annotation({ level, title, message, place }: Omit<Problem, 'rule' | 'key'>): string {
  const where = place ? `file=${property(place.path)},line=${place.line},` : '';
  return `::${COMMANDS[level]} ${where}title=${property(title)}::${data(message)}\n`;
}

/** GitHub Actions workflow commands. */
export function auditAnnotations(change: ChangeAudit): string {
  const remark = (level: Problem['level'], message: string) => ({ level, title: 'Surety', message, place: null });
  const unverified = notesOf(change).find(({ code }) => NOTHING_VERIFIED.has(code));
  const problems = [...(unverified ? [remark('note', unverified.message)] : []), ...problemsOf(change)];
  return (['error', 'warning', 'note'] as const)
    .flatMap((level) => {
      const all = problems.filter((problem) => problem.level === level);
      if (all.length <= MOST_SHOWN) return all;
      const shown = all.slice(0, MOST_SHOWN - 1);
      return [...shown, remark(level, `… and ${all.length - shown.length} more. See the job summary.`)];
    })
    .map(annotation)
    .join('');
}
