import type { Change } from '../change.ts';
import { fileNameOf } from '../file-names.ts';
import type { Finding } from '../finding.ts';
import { within } from '../plan/paths.ts';
import { filesOf, type Plan, testPathsOf } from '../plan/plan.ts';

/** Each lock file, with the file whose change rewrites it. */
const LOCK_FILES: Record<string, string> = {
  'package-lock.json': 'package.json',
  'pnpm-lock.yaml': 'package.json',
  'yarn.lock': 'package.json',
  'bun.lock': 'package.json',
  'poetry.lock': 'pyproject.toml',
  'uv.lock': 'pyproject.toml',
  'go.sum': 'go.mod',
  'Cargo.lock': 'Cargo.toml',
};

export function scopeFindings(plan: Plan, changes: Change[]): Finding[] {
  const isPlanned = within([...filesOf(plan), ...testPathsOf(plan), ...(plan.allowed_areas ?? [])]);
  const isForbidden = within(plan.forbidden_areas ?? []);
  const plannedNames = new Set(changes.filter(({ path }) => isPlanned(path)).map(({ path }) => fileNameOf(path)));
  const followsPlannedFile = (path: string) => plannedNames.has(LOCK_FILES[fileNameOf(path)] ?? '');

  return changes.flatMap(({ path, status, touched }): Finding[] => {
    const forbidden = isForbidden(path);
    if (!touched || (!forbidden && (isPlanned(path) || followsPlannedFile(path)))) return [];
    return [
      {
        code: forbidden ? 'FORBIDDEN_AREA' : 'OUTSIDE_PLAN',
        severity: 'blocking',
        message: `${path} was ${status}, and is ${forbidden ? 'in an area that the plan forbids' : "outside the plan's files and areas"}.`,
        path,
        next_step: 'Undo that change, or revise the plan to include it.',
      },
    ];
  });
}

/** Surety trusts what is in its own folder, so a change must not bring any of it. */
export function committedState(changes: Change[]): Finding[] {
  const brought = changes.find(({ path, status }) => path.startsWith('.surety/') && status !== 'deleted');
  if (!brought) return [];
  const message = `The change commits ${brought.path}, and that folder is for Surety's own records.`;
  const next_step = 'Take the folder out of git: git rm -r --cached .surety';
  return [{ code: 'STATE_COMMITTED', severity: 'blocking', message, path: brought.path, next_step }];
}
