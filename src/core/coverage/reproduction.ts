import { HOTFIX_CHECK } from '../execution/checks.ts';
import type { CheckOutcome } from '../proof/evidence.ts';

/** The outcome of a required check that no command was run for. */
export function outcomeWithoutRun(name: string, result: CheckOutcome['result'], cause: string): CheckOutcome {
  return {
    name,
    required: true,
    result,
    cause,
    exit_code: null,
    executed: null,
    failed_tests: [],
    inherited: false,
    focused: false,
    output: '',
  };
}

export function reproductionOutcome(reproduces: boolean | null): CheckOutcome {
  if (reproduces) return outcomeWithoutRun(HOTFIX_CHECK.id, 'pass', '');
  const cause = 'A hotfix needs a test that fails on the base and passes with the fix, and none was seen to.';
  return outcomeWithoutRun(HOTFIX_CHECK.id, reproduces === null ? 'unverified' : 'fail', cause);
}
