import { groupBy } from '../collections.ts';
import type { Finding } from '../finding.ts';
import { listSome } from '../words.ts';
import { failureKindOf, summaryOf } from './failure.ts';
import { fullNameOf, type Test } from './locate.ts';
import { namesChangedBy } from './sources/names.ts';
import type { Sources } from './sources/sources.ts';
import { differsByRename, succeeds } from './successor.ts';
import { quoted } from './verdict.ts';

export interface OldTestsCase {
  /** The base's tests, as they ran on the change's code. */
  old: Test[];
  head: Test[];
  sources: Sources;
  isProductFile(path: string): boolean;
  /** The tests at head that cite a proven obligation, and that the change added or rewrote. */
  proving: Test[];
  /** An obligation of kind `remove` names it. */
  mayGo(test: Test): boolean;
}

export interface BrokenTest {
  test: Test;
  fate: 'removed' | 'skipped' | 'deselected' | 'rewrote';
  /** Why it does not block, when it does not. */
  excuse: 'rename' | 'snapshot' | null;
}

const SNAPSHOT = /snapshot|golden/i;

/** Old tests that the new code breaks, and that the change has put out of the way. */
export function brokenOldTests({ old, head, sources, isProductFile, proving, mayGo }: OldTestsCase): BrokenTest[] {
  const files = [...sources.changed.values()];
  const newPaths = new Map(files.map(({ renamedFrom, path }) => [renamedFrom, path]));
  const byKey = new Map(head.map((test) => [test.key, test]));
  const byBody = groupBy(head, ({ declaration }) => declaration?.body);
  const supportChanged = files.some(
    ({ role, touched }) => touched && (role === 'support' || role === 'runner' || role === 'manifest'),
  );
  const snapshotChanged = files.some(({ role, path }) => role === 'support' && /snap|golden|\.ambr$/.test(path));
  const isProving = new Set(proving);
  const { gone } = namesChangedBy(files);
  const failed = old.filter(({ status }) => status === 'failed');
  // Go fails a test when one of its subtests fails.
  const parents = new Set(
    failed.map(({ file, name }) => `${file}\0${name.slice(0, Math.max(name.lastIndexOf('/'), 0))}`),
  );

  return failed.flatMap((test): BrokenTest | [] => {
    const { file, failure, declaration } = test;
    const path = (file && newPaths.get(file)) ?? file;
    const now = byKey.get(file && path ? test.key.replace(file, () => path) : test.key);
    const twins = (declaration && byBody.get(declaration.body)) || [];
    const stillFails = [now, ...(now ? [] : twins)].some((each) => each?.status === 'failed');
    const isUntouched = now?.status === 'passed' && !supportChanged && !(file && sources.changed.has(file));
    if (stillFails || isUntouched || parents.has(`${file}\0${test.name}`) || mayGo(test)) return [];
    if (now ? isProving.has(now) : !test.standsForFile && proving.some((each) => succeeds(each, test))) return [];

    const isDeclared = path && sources.declaredAtHead(path).some(({ name }) => name === declaration?.name);
    const isSame = now?.declaration?.body === declaration?.body;
    const fate =
      now?.status === 'skipped'
        ? 'skipped'
        : now || test.standsForFile
          ? 'rewrote'
          : isDeclared
            ? 'deselected'
            : 'removed';
    const kind = failure && failureKindOf(failure, isProductFile);
    const renamed = now?.declaration && declaration && differsByRename(declaration.body, now.declaration.body, gone);
    if (test.standsForFile || kind === 'missing_name' || renamed) return { test, fate, excuse: 'rename' };
    const hasNewSnapshot =
      fate === 'rewrote' &&
      ((isSame && snapshotChanged) ||
        (SNAPSHOT.test(summaryOf(test) + (now?.declaration?.body ?? '')) &&
          SNAPSHOT.test(now?.declaration?.body ?? '')));
    return { test, fate, excuse: hasNewSnapshot ? 'snapshot' : null };
  });
}

export function oldTestFindings(broken: BrokenTest[]): Finding[] {
  const blocking = broken
    .filter(({ excuse }) => !excuse)
    .map(
      ({ test, fate }): Finding => ({
        code: 'OLD_TEST_BROKEN',
        severity: 'blocking',
        message: `The new code fails the old test ${quoted(fullNameOf(test))}, which the change ${fate}: ${summaryOf(test)}`,
        subject: fullNameOf(test),
        path: test.file ?? undefined,
        next_step:
          'Restore the test and make it pass. If a requirement changes this behaviour, update the test and cite that requirement in its name.',
      }),
    );
  const excused = groupBy(
    broken.filter(({ excuse }) => excuse),
    ({ test, excuse }) => `${excuse}\0${test.file}`,
  );
  return [...blocking, ...[...excused.values()].map(reservationFor)];
}

function reservationFor(group: BrokenTest[]): Finding {
  const { test, excuse } = group[0] as BrokenTest;
  const names = listSome(
    group.map((each) => quoted(fullNameOf(each.test))),
    3,
  );
  const common = { severity: 'reservation', path: test.file ?? undefined } as const;
  if (excuse === 'snapshot') {
    return {
      ...common,
      code: 'SNAPSHOT_UPDATED',
      message: `The change updates the snapshot of ${names}.`,
      next_step: 'Check that the new snapshot is right.',
    };
  }
  return {
    ...common,
    code: 'OLD_TEST_OUTDATED',
    message: test.standsForFile
      ? `The old tests of ${test.file ?? test.className} no longer load on the new code.`
      : `The change renamed or removed something that the old ${group.length > 1 ? 'tests' : 'test'} ${names} used.`,
    next_step: 'Check that what they tested is still tested, or is meant to go.',
  };
}
