import { groupBy } from '../collections.ts';
import { failedTests } from './check-outcome.ts';
import { failureKindOf } from './failure.ts';
import type { Test } from './locate.ts';
import type { Sources } from './sources/sources.ts';
import { succeeds } from './successor.ts';

export interface OldTestsCase {
  /** The base's tests, as they ran on the change's code. */
  old: Test[];
  head: Test[];
  sources: Sources;
  isProductFile(path: string): boolean;
  /** The tests at head that prove an obligation. */
  proving: Test[];
  /** An obligation of kind `remove` names it. */
  mayGo(test: Test): boolean;
}

export interface BrokenTest {
  test: Test;
  fate: 'removed' | 'skipped' | 'deselected' | 'rewrote';
  /** Why it does not block, when it does not. */
  excuse: 'missing_name' | 'snapshot' | null;
}

const SNAPSHOT_FILE = /snap|golden|\.ambr$/;
const INLINE_SNAPSHOT = /InlineSnapshot\(|\bsnapshot\(/;

/** Old tests that the new code breaks, and that the change has put out of the way. */
export function brokenOldTests({ old, head, sources, isProductFile, proving, mayGo }: OldTestsCase): BrokenTest[] {
  const files = [...sources.changed.values()];
  const newPaths = new Map(files.map(({ renamedFrom, path }) => [renamedFrom, path]));
  const byKey = new Map(head.map((test) => [test.key, test]));
  const stillFailing = groupBy(failedTests(head), ({ declaration }) => declaration?.body);
  const supportChanged = files.some(({ role, touched }) => touched && ['support', 'runner', 'manifest'].includes(role));
  const snapshotChanged = files.some(({ role, path }) => role === 'support' && SNAPSHOT_FILE.test(path));
  const isProving = new Set(proving);
  // Go fails a test when one of its subtests fails.
  const parents = new Set(
    failedTests(old).map(({ file, name }) => `${file}\0${name.slice(0, Math.max(name.lastIndexOf('/'), 0))}`),
  );

  function excuseFor({ standsForFile, failure, declaration }: Test, now: Test | undefined): BrokenTest['excuse'] {
    if (standsForFile || (failure && failureKindOf(failure, isProductFile) === 'missing_name')) return 'missing_name';
    const [before = '', after = ''] = [declaration?.body, now?.declaration?.body];
    const isNewSnapshot =
      before === after ? snapshotChanged : INLINE_SNAPSHOT.test(before) && INLINE_SNAPSHOT.test(after);
    return now?.status === 'passed' && isNewSnapshot ? 'snapshot' : null;
  }

  return failedTests(old).flatMap((test): BrokenTest | [] => {
    const { file, declaration, standsForFile } = test;
    const path = (file && newPaths.get(file)) ?? file;
    const now = byKey.get(file && path ? test.key.replace(file, () => path) : test.key);
    // The check reports a test that still fails. One that nothing touched, and that passes at head, failed by chance.
    const failsAtHead = now ? now.status === 'failed' : declaration !== null && stillFailing.has(declaration.body);
    const isUntouched = now?.status === 'passed' && !supportChanged && !sources.changed.has(file ?? '');
    if (failsAtHead || isUntouched || parents.has(`${file}\0${test.name}`) || mayGo(test)) return [];
    if (now ? isProving.has(now) : !standsForFile && proving.some((each) => succeeds(each, test))) return [];

    const isDeclared = path && sources.declaredAtHead(path).some(({ name }) => name === declaration?.name);
    const fate = now ? (now.status === 'skipped' ? 'skipped' : 'rewrote') : isDeclared ? 'deselected' : 'removed';
    return { test, fate, excuse: excuseFor(test, now) };
  });
}
