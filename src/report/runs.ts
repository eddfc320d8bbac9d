import type { RunName } from '../core/proof/evidence.ts';

/** What the tests ran on, in each proof run. */
export const RUN_MEANINGS: Record<RunName, string> = {
  head: 'the change as it is',
  without: "the base's code, with the change's tests",
  hollow: 'the change, with new functions that do nothing and changed ones as they were',
  twist: 'the change, with new functions that return wrong values',
  old_tests: "the change's code, with the base's tests",
};
