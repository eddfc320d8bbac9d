import { SuretyError } from '../errors.ts';
import type { Finding } from '../finding.ts';
import { parseJson, validate } from '../read-document.ts';
import { listSome } from '../words.ts';
import { normalisePath } from './paths.ts';
import { Plan } from './plan.ts';

export function isPlanFor(featureId: string, text: string): boolean {
  try {
    const { feature_id, plan_version } = JSON.parse(text);
    return feature_id === featureId && plan_version !== undefined;
  } catch {
    return false;
  }
}

/** The plan with its paths as git writes them. Refuses one that is malformed or reaches outside the repository. */
export function readPlan(text: string, source: string): Plan {
  const value = parseJson({ path: source, text, errorCode: 'PLAN_INVALID' });
  validate(Plan.omit({ plan_trace: true }), value, { path: source, errorCode: 'PLAN_INVALID' });
  const plan = validate(Plan, value, { path: source, errorCode: 'PLAN_TRACE_INVALID', blocked: true });

  const escaping = new Set<string>();
  const clean = (paths: string[], isArea = false) =>
    paths.map((path) => {
      const normal = normalisePath(path);
      if (normal === null || (normal === '.' && !isArea)) escaping.add(path);
      return normal ?? path;
    });
  const { create, modify, delete: remove } = plan.files;
  const cleaned: Plan = {
    ...plan,
    files: { create: clean(create), modify: clean(modify), delete: clean(remove) },
    allowed_areas: plan.allowed_areas && clean(plan.allowed_areas, true),
    forbidden_areas: plan.forbidden_areas?.map((area) => normalisePath(area) ?? area),
    plan_trace: plan.plan_trace?.map((entry) => ({
      ...entry,
      planned_paths: clean(entry.planned_paths),
      planned_test_paths: entry.planned_test_paths && clean(entry.planned_test_paths),
    })),
  };
  if (escaping.size > 0) throw leavesRepository([...escaping], source);
  return cleaned;
}

function leavesRepository(paths: string[], source: string): SuretyError {
  const code = 'PLAN_PATH_INVALID';
  const quoted = paths.map((path) => JSON.stringify(path));
  return new SuretyError(code, `${source} names paths outside the repository's files: ${listSome(quoted)}.`, {
    findings: quoted.map(
      (path): Finding => ({ code, severity: 'blocking', message: `${path} is not a file inside the repository.` }),
    ),
    next: 'Write each path relative to the top of the repository, without "..", and outside .git.',
  });
}
