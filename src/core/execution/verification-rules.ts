import { describeIssues } from './conform.ts';
import { repeats } from './rules.ts';
import { type CheckResult, type Criteria, ExecutedEvidence, type PlannedCheck, type Verification } from './schema.ts';

/** Criterion ids are not stored: the item at position n is `AC-n`. */
export const criterionIds = (criteria: Criteria): string[] => criteria.items.map((_, index) => `AC-${index + 1}`);

export function* verificationFaults(verification: Verification): Generator<string> {
  const { status, items } = verification.criteria;
  if ((status === 'evaluable') !== items.length > 0) yield `Criteria that are ${status} have ${items.length} items.`;
  yield* checkFaults(verification);
  const checks = new Map(verification.checks.map((check) => [check.id, check]));
  for (const result of verification.results) yield* resultFaults(result, checks.get(result.id));
}

export function* checkFaults({ criteria, checks }: Verification): Generator<string> {
  const known = new Set(criterionIds(criteria));
  yield* repeats(
    'Check',
    checks.map(({ id }) => id),
  );
  for (const { id, required, criteria: linked } of checks) {
    if (linked.length > 0 && !required) yield `Check "${id}" is linked to a criterion but is not required.`;
    yield* repeats(`In check "${id}", criterion`, linked);
    for (const criterion of linked) {
      if (!known.has(criterion)) yield `Check "${id}" links the unknown criterion "${criterion}".`;
    }
  }
}

export function* resultFaults(entry: CheckResult, check: PlannedCheck | undefined): Generator<string> {
  const { id, result, evidence } = entry;
  const name = `The ${result} result of "${id}"`;
  if (!check) yield `${name} names an unknown check.`;
  else if (evidence.some(({ command }) => command !== undefined && command !== check.command)) {
    yield `${name} has evidence from another command.`;
  }
  if (result === 'unverified') {
    if (!/\S/.test(entry.cause)) yield `${name} has no cause.`;
    return;
  }
  if (entry.head_sha === null) yield `${name} names no commit.`;
  for (const item of evidence) yield* describeIssues(ExecutedEvidence, item, `${name} has malformed evidence`);
  if (evidence.length === 0) yield `${name} has no evidence.`;
  else if ((result === 'pass') !== evidence.every(({ exit_code }) => exit_code === 0)) {
    yield `${name} contradicts its exit codes.`;
  }
}
