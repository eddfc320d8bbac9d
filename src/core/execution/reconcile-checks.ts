import { checkNameOf, successorId } from './checks.ts';
import { bindCommand } from './commands.ts';
import { criteriaOf, linkCriteria } from './criteria.ts';
import type { CheckResult, PlannedCheck, Verification } from './schema.ts';

/**
 * Adds today's criteria and checks to the stored ones, and drops nothing. A configured check is superseded when a person
 * gave its name another command, or its command another name; the successor is required if it was.
 */
export function mergeVerification(
  stored: Verification,
  rebuilt: Verification,
  active: readonly PlannedCheck[],
): { verification: Verification; superseded: string[] } {
  const checks = new Map(stored.checks.map((check) => [check.id, check]));
  const current = new Set<string>();
  const replaced = new Set(stored.checks.filter((check) => !active.includes(check)).map(({ id }) => id));
  for (const fresh of rebuilt.checks) {
    const sameName = (check: PlannedCheck) => checkNameOf(check) === checkNameOf(fresh);
    const sameCommand = (check: PlannedCheck) => bindCommand(check.command) === bindCommand(fresh.command);
    const kin = stored.checks.filter(
      (check) => check.provenance === fresh.provenance && (sameName(check) || sameCommand(check)),
    );
    const same = kin.find((check) => sameName(check) && sameCommand(check));
    const check = same ?? { ...fresh, id: checks.has(fresh.id) ? successorId(fresh) : fresh.id };
    const forebears = kin.filter(
      (other) => sameName(other) || !rebuilt.checks.some((kept) => checkNameOf(kept) === checkNameOf(other)),
    );
    checks.set(check.id, { ...check, required: fresh.required || forebears.some(({ required }) => required) });
    current.add(check.id);
    for (const { id } of forebears) replaced.add(id);
  }
  const source = { specSha256: rebuilt.criteria.content_sha256, obligationIds: rebuilt.criteria.items };
  const criteria = criteriaOf(source, stored.criteria.items);
  return {
    verification: linkCriteria({ criteria, checks: [...checks.values()], results: stored.results }),
    superseded: [...replaced].filter((id) => !current.has(id)),
  };
}

/** Results are append-only, so a pass that may no longer count is followed by a newer `unverified`. */
export function withPassesStale(verification: Verification): Verification {
  const newest = new Map(verification.results.map((result) => [`${result.head_sha} ${result.id}`, result]));
  const stale = [...newest.values()]
    .filter(({ result }) => result === 'pass')
    .map(
      ({ id, head_sha }): CheckResult => ({
        id,
        head_sha,
        result: 'unverified',
        evidence: [],
        cause: 'stale',
        attempts: [],
      }),
    );
  return { ...verification, results: [...verification.results, ...stale] };
}
