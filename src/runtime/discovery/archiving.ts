import type { Change } from '../../core/change.ts';
import type { SpecLocation } from '../../core/spec/locate.ts';
import { isArchived, mainSpecsOf } from './catalog.ts';

const CHANGE_PAPER = /(^|\/)openspec\/changes\/.+(\.md|\/\.openspec\.yaml)$/;

/** The diff less what archiving an OpenSpec change does, which no plan lists. The spec's own move stays in it. */
export function withoutArchiving(changes: Change[], spec: SpecLocation): Change[] {
  const rewritten = mainSpecsOf(spec);
  if (rewritten.length === 0 || !isArchived(spec)) return changes;
  const moves = changes.flatMap(({ path, renamedFrom = '' }) =>
    CHANGE_PAPER.test(path) && CHANGE_PAPER.test(renamedFrom) && !spec.files.includes(path) ? [path, renamedFrom] : [],
  );
  const paperwork = new Set([...rewritten, ...moves]);
  return changes.filter(({ path }) => !paperwork.has(path));
}
