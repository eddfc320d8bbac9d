import { isTestSide } from './sources/roles.ts';
import { withRunnerSettingsOf } from './sources/runner-settings.ts';
import type { ChangedFile } from './sources/sources.ts';

/** How a run's tree differs from head: new text, a deletion, or the file as a commit has it. */
export type Overlay = Map<string, string | null | { commit: string }>;

const asOnBase = (files: ChangedFile[], base: string): Overlay =>
  new Map(files.map(({ path, status }) => [path, status === 'added' ? null : { commit: base }]));

const isContent = ({ role }: ChangedFile) => role === 'data' || role === 'prose';

/**
 * What the change delivers. Dependencies stay as head has them, so that the tests can load,
 * unless they are all that it delivers.
 */
export function productOf(files: ChangedFile[]): ChangedFile[] {
  const own = files.filter(({ role }) => !isTestSide(role));
  const hasSubstance = own.some(({ role, touched }) => touched && (role === 'code' || role === 'data'));
  return hasSubstance
    ? own.filter(({ role }) => role !== 'manifest')
    : own.filter((file) => file.role !== 'manifest' || file.status === 'modified');
}

/** The base, plus the change's tests. */
export function withoutTree(product: ChangedFile[], base: string): Overlay {
  const tree = asOnBase(product, base);
  for (const { path, role, before, after } of product) {
    const settings = role === 'manifest' && before && after ? withRunnerSettingsOf(path, before, after) : null;
    if (settings) tree.set(path, settings);
  }
  return tree;
}

/** Rewritten code, with changed data as it was. New data stays, since the code may need it to load. */
export function hollowTree(product: ChangedFile[], base: string, code: ReadonlyMap<string, string>): Overlay {
  return new Map([
    ...asOnBase(
      product.filter((file) => isContent(file) && file.status === 'modified'),
      base,
    ),
    ...code,
  ]);
}

export interface OldTestsPlan {
  tree: Overlay;
  /** The test files that the change altered or deleted; null when it may have affected any. */
  files: string[] | null;
}

/** The change's code under the base's tests and runner settings. Null when the change left both alone. */
export function oldTestsPlan(files: ChangedFile[], base: string): OldTestsPlan | null {
  const tree = asOnBase(
    files.filter(({ role }) => isTestSide(role)),
    base,
  );
  let affectsAny = files.some(
    ({ role, status, touched, after }) =>
      touched &&
      (role === 'runner' ||
        (role === 'support' && status !== 'added') ||
        (status === 'added' && /^func TestMain\(/m.test(after ?? ''))),
  );
  for (const { path, role, before, after } of files) {
    const settings = role === 'manifest' && before && after ? withRunnerSettingsOf(path, after, before) : null;
    if (settings) tree.set(path, settings);
    affectsAny ||= settings !== null;
  }
  const altered = files
    .filter(({ role, status, touched }) => role === 'test' && status !== 'added' && touched)
    .map(({ path }) => path);
  return affectsAny || altered.length > 0 ? { tree, files: affectsAny ? null : altered } : null;
}
