import type { Finding } from '../finding.ts';
import { labelOf } from '../spec/manifest.ts';
import { listSome } from '../words.ts';
import { earlierFinder } from './citations/attribute.ts';
import type { Account } from './citations/ledger.ts';
import type { Test } from './locate.ts';
import type { Sources } from './sources/sources.ts';
import { fullNameOf } from './test-result.ts';
import { quoted } from './verdict.ts';

export const flakyFindings = (tests: Test[]): Finding[] =>
  tests
    .filter(({ flaky, status }) => flaky && status === 'passed')
    .map((test) => ({
      code: 'FLAKY_TEST',
      severity: 'reservation',
      message: `${quoted(fullNameOf(test))} failed, and passed when it was tried again.`,
      subject: fullNameOf(test),
      path: test.file ?? undefined,
      next_step: 'Find what makes the test unreliable.',
    }));

/** Tests that were written for other words under the same id, and have not been touched since. */
export function reusedIdFindings(accounts: Account[], sources: Sources): Finding[] {
  const earlierOf = earlierFinder(sources);
  return accounts.flatMap(({ subject: { obligation, sourceIdReused }, tests }): Finding | [] => {
    if (!sourceIdReused) return [];
    const stale = [...tests]
      .filter(
        ([{ declaration }, attributions]) =>
          attributions.some(({ by }) => by === 'source_id') &&
          declaration &&
          earlierOf(declaration)?.body === declaration.body,
      )
      .map(([test]) => quoted(fullNameOf(test)));
    if (stale.length === 0) return [];
    return {
      code: 'CITATION_STALE',
      severity: 'reservation',
      message: `${labelOf(obligation)} named different text when ${listSome(stale, 3)} cited it.`,
      obligation_id: obligation.obligation_id,
      next_step: 'Check that the test fits the new text, and update it or its citation.',
    };
  });
}

/** Tests inside source files go with their code, so the old ones cannot be run on the new. */
export function inlineTestFindings({ changed, declaredAtHead, declaredOnBase }: Sources): Finding[] {
  const code = [...changed.values()].filter(({ role, path }) => role === 'code' && path.endsWith('.rs'));
  const kept = new Set(
    code.flatMap(({ path }) => declaredAtHead(path).flatMap(({ body, skipped }) => (skipped ? [] : body))),
  );
  return code.flatMap(({ path, status }): Finding | [] => {
    const altered =
      status === 'added' ? [] : declaredOnBase(path).filter(({ body, skipped }) => !skipped && !kept.has(body));
    if (altered.length === 0) return [];
    return {
      code: 'OLD_TEST_INLINE',
      severity: 'reservation',
      message: `The change alters or removes ${listSome(
        altered.map(({ name }) => quoted(name)),
        3,
      )}. Tests inside a source file cannot be run apart from its code.`,
      path,
      next_step: 'Check by reading that they were not weakened.',
    };
  });
}
