import { groupBy } from '../../core/collections.ts';
import type { TestResult } from '../../core/proof/test-result.ts';

const hasOnlyFailed = (output: string) => /^\s*--- FAIL/m.test(output) && !/^(?!\s*(===|---) ).*\S/m.test(output);

/**
 * A Go test that calls `t.Fail()` prints nothing. Neither does one that only sums up its subtests, nor a subtest whose
 * panic is printed under its parent. This gives the first kind a message, so that it counts as an objection.
 */
export function explainSilentFailures(tests: TestResult[]): void {
  const failed = tests.filter(({ failure }) => failure?.detail.includes('=== RUN'));
  for (const family of groupBy(failed, ({ className, name }) => `${className} ${name.split('/')[0]}`).values()) {
    if (family.some(({ failure }) => /^(panic|fatal error): /m.test(failure?.detail ?? ''))) continue;
    const parents = new Set(family.map(({ name }) => name.replace(/\/?[^/]*$/, '')));
    for (const { name, failure } of family) {
      if (failure && !parents.has(name) && hasOnlyFailed(failure.detail))
        failure.detail += '\nIt failed with no message.';
    }
  }
}
