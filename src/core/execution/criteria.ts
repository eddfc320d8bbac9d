import { unique } from '../collections.ts';
import type { Criteria, Verification } from './schema.ts';
import { criterionIds } from './verification-rules.ts';

export interface CriteriaSource {
  specSha256: string;
  obligationIds: readonly string[];
}

/**
 * Each item is an obligation's id, so its position is the map from `OBL-` to `AC-n`. Earlier items keep their places.
 * A reworded obligation has a new id, and so becomes a new criterion.
 */
export function criteriaOf({ specSha256, obligationIds }: CriteriaSource, earlier: readonly string[] = []): Criteria {
  const items = [...earlier, ...unique([...earlier, ...obligationIds]).slice(new Set(earlier).size)];
  const empty = items.length === 0;
  return {
    provider: 'manifest',
    content_sha256: specSha256,
    status: empty ? 'needs_refinement' : 'evaluable',
    items,
    reason: empty ? 'the spec has no obligations' : '',
  };
}

/**
 * Links every criterion to the project's required tests, or, with none, to its other required checks.
 * Retired criteria are linked too, so they ask for nothing that the current ones do not.
 */
export function linkCriteria(verification: Verification): Verification {
  const required = verification.checks.filter((check) => check.required && check.provenance === 'project');
  const tests = required.filter(({ level }) => level !== 'static');
  const witnesses = tests.length > 0 ? tests : required;
  const criteria = criterionIds(verification.criteria);
  const checks = verification.checks.map((check) => (witnesses.includes(check) ? { ...check, criteria } : check));
  return { ...verification, checks };
}
