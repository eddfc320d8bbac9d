import type { Change } from '../core/change.ts';
import { git } from './git.ts';
import { readFiles } from './objects.ts';
import type { Repository } from './repository.ts';

const NO_MODE = '000000';
const SUBMODULE_MODE = '160000';

/** The net diff from `base` to `head`, in two git processes however large it is. */
export async function changesBetween(repo: Repository, base: string, head: string): Promise<Change[]> {
  const fields = (await git(repo.root, ['diff-tree', '-r', '-z', '--raw', '--numstat', '-M', base, head])).split('\0');
  const changes: Change[] = [];
  const textual = new Set<Change>();
  let at = 0;
  const take = () => fields[at++] ?? '';

  const entries: (Change | null)[] = [];
  while (fields[at]?.startsWith(':')) {
    const [oldMode, newMode, , , letter = ''] = take().slice(1).split(' ');
    const path = take();
    if (letter.startsWith('R')) {
      changes.push({ path, status: 'deleted', touched: true });
      changes.push({ path: take(), status: 'added', renamedFrom: path, touched: true });
      entries.push(null);
      continue;
    }
    const status = letter === 'A' ? 'added' : letter === 'D' ? 'deleted' : 'modified';
    const change: Change = { path, status, touched: true };
    changes.push(change);
    entries.push(newMode !== SUBMODULE_MODE && (oldMode === newMode || oldMode === NO_MODE) ? change : null);
  }
  // Line counts follow in the same order: "-" for a binary file, and two more fields for a rename.
  for (const change of entries) {
    const counts = take();
    if (/^[-\d]+\t[-\d]+\t$/.test(counts)) at += 2;
    if (change && !counts.startsWith('-')) textual.add(change);
  }

  const texts = await readFiles(
    repo,
    [...textual].flatMap(({ path }) => [base, head].map((commit) => ({ commit, path }))),
  );
  [...textual].forEach((change, index) => {
    change.touched = substance(texts[2 * index]) !== substance(texts[2 * index + 1]);
  });
  return changes;
}

function substance(text: string | null | undefined): string {
  return (text ?? '')
    .split(/[\r\n]+/)
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join('\n');
}
