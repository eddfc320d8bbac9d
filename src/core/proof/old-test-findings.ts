import { groupBy } from '../collections.ts';
import type { Finding } from '../finding.ts';
import { listSome } from '../words.ts';
import { summaryOf } from './failure.ts';
import type { Test } from './locate.ts';
import type { BrokenTest } from './old-tests.ts';
import { fullNameOf } from './test-result.ts';
import { quoted } from './verdict.ts';

const about = (test: Test) =>
  ({ code: 'OLD_TEST_BROKEN', severity: 'blocking', subject: fullNameOf(test), path: test.file ?? undefined }) as const;

export const outdatedFinding = (message: string, path?: string): Finding => ({
  code: 'OLD_TEST_OUTDATED',
  severity: 'reservation',
  message,
  path,
  next_step: 'Check that what they tested is still tested, or is meant to go.',
});

export const silencedFinding = (test: Test): Finding => ({
  ...about(test),
  message: `The old test ${quoted(fullNameOf(test))} no longer runs, and the new code can end the process.`,
  next_step: 'Keep the code from exiting while the tests run.',
});

export function oldTestFindings(broken: BrokenTest[]): Finding[] {
  const excused = groupBy(
    broken.filter(({ excuse }) => excuse),
    ({ test, excuse }) => `${excuse}\0${test.file}`,
  );
  return [...broken.filter(({ excuse }) => !excuse).map(blockingFinding), ...[...excused.values()].map(reservationFor)];
}

const blockingFinding = ({ test, fate }: BrokenTest): Finding => ({
  ...about(test),
  message: `The new code fails the old test ${quoted(fullNameOf(test))}, which the change ${fate}: ${summaryOf(test)}`,
  next_step:
    'Restore the test and make it pass. If a requirement changes this behaviour, update the test and cite that requirement in its name.',
});

function reservationFor(group: BrokenTest[]): Finding {
  const { test, excuse } = group[0] as BrokenTest;
  const names = listSome(
    group.map((each) => quoted(fullNameOf(each.test))),
    3,
  );
  const path = test.file ?? undefined;
  if (excuse === 'snapshot') {
    const message = `The change updates the snapshot of ${names}.`;
    return {
      code: 'SNAPSHOT_UPDATED',
      severity: 'reservation',
      message,
      path,
      next_step: 'Check that the new snapshot is right.',
    };
  }
  const message = test.standsForFile
    ? `The old tests of ${path ?? (test.className || 'a package')} no longer load on the new code.`
    : `The change renamed or removed something that the old ${group.length > 1 ? 'tests' : 'test'} ${names} used.`;
  return outdatedFinding(message, path);
}
