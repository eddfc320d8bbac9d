import type * as z from 'zod';
import { activeChecks, proposedCheck } from './checks.ts';
import { Conclusion, lowerOf } from './conclusion.ts';
import { conform } from './conform.ts';
import { ContractError, refuseAny } from './contract-error.ts';
import { revise } from './rules.ts';
import { CheckResult, type ExecutionPlan, PlannedCheck, type Verification } from './schema.ts';
import { checkFaults, criterionIds, resultFaults } from './verification-rules.ts';

const FROZEN = ['command', 'executor', 'profile', 'context', 'level', 'provenance', 'reason'] as const;

export function verificationOf(plan: ExecutionPlan): Verification {
  if (!plan.verification) throw new ContractError(`Plan "${plan.plan_id}" has no verification.`);
  return plan.verification;
}

/** Adds checks, or makes existing ones required or links them to more criteria. Nothing else may change. */
export function extendVerification(
  plan: ExecutionPlan,
  additions: readonly z.input<typeof PlannedCheck>[],
): ExecutionPlan {
  const current = verificationOf(plan);
  const checks = new Map(current.checks.map((check) => [check.id, check]));
  for (const addition of additions) {
    const check = conform(PlannedCheck, addition, 'check');
    const before = checks.get(check.id);
    if (before) refuseAny(weakenings(before, check));
    checks.set(check.id, check);
  }
  const verification = { ...current, checks: [...checks.values()] };
  refuseAny(checkFaults(verification));
  return revise(plan, { verification });
}

function* weakenings(before: PlannedCheck, after: PlannedCheck): Generator<string> {
  const name = `Check "${before.id}"`;
  for (const field of FROZEN) if (before[field] !== after[field]) yield `${name} may not change its ${field}.`;
  if (before.required && !after.required) yield `${name} is required, and may not become optional.`;
  const linked = new Set(after.criteria);
  for (const criterion of before.criteria) if (!linked.has(criterion)) yield `${name} may not drop ${criterion}.`;
}

/** Adds what an agent proposes, as commands or bindings. It never throws: a proposal that asks for less is passed over. */
export function proposeChecks(
  plan: ExecutionPlan,
  proposals: readonly { command: string; required?: boolean }[],
): ExecutionPlan {
  const known = new Map(verificationOf(plan).checks.map((check) => [check.id, check]));
  const covered = new Set(activeChecks(plan).flatMap(({ required, command }) => (required ? [command] : [])));
  const additions: PlannedCheck[] = [];
  for (const { command, required = true } of proposals) {
    const proposed = proposedCheck(command, required);
    const before = known.get(proposed.id);
    if (covered.has(proposed.command) || (before && (before.required || !required))) continue;
    const check = before ? { ...before, required } : proposed;
    known.set(check.id, check);
    additions.push(check);
  }
  return additions.length > 0 ? extendVerification(plan, additions) : plan;
}

export function recordResult(plan: ExecutionPlan, entry: z.input<typeof CheckResult>): ExecutionPlan {
  const current = verificationOf(plan);
  const result = conform(CheckResult, entry, 'result');
  const check = current.checks.find(({ id }) => id === result.id);
  refuseAny(resultFaults(result, check));
  return revise(plan, { verification: { ...current, results: [...current.results, result] } });
}

/** The newest result on exactly this commit. A result from any other commit says nothing about it. */
export function currentResult(plan: ExecutionPlan, id: string, head = plan.head_sha): CheckResult['result'] {
  const newest = plan.verification?.results.findLast((result) => result.id === id && result.head_sha === head);
  return newest?.result ?? 'unverified';
}

/** The reported conclusion, lowered to what the results on `head` support. */
export function capConclusion(plan: ExecutionPlan, reported: Conclusion, head = plan.head_sha): Conclusion {
  return lowerOf(conform(Conclusion, reported, 'conclusion'), ceilingOf(plan, head));
}

function ceilingOf(plan: ExecutionPlan, head: string | null): Conclusion {
  const required = activeChecks(plan).filter((check) => check.required);
  const results = required.map(({ id }) => currentResult(plan, id, head));
  if (results.includes('fail')) return 'failed';
  const criteria = plan.verification?.criteria;
  if (results.includes('unverified') || criteria?.status !== 'evaluable') return 'not_verified';
  const linked = new Set(required.flatMap((check) => check.criteria));
  return criterionIds(criteria).every((id) => linked.has(id)) ? 'verified' : 'not_verified';
}
