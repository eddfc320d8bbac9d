import { unique } from '../../core/collections.ts';
import type { History } from '../../core/proof/citations/lineage.ts';
import { git } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';

const LOG = '--literal-pathspecs -c core.quotePath=false -c log.follow=false log --reverse --first-parent -m --root';
/** Whatever the user's config says. */
const PLAIN_PATCHES = '-p -U0 --no-renames --no-prefix --no-color --no-ext-diff --no-textconv --no-show-signature';

/** The lines that each commit up to `commit` added to these files, in one git process. */
export async function readHistory(repo: Repository, commit: string, paths: string[]): Promise<History> {
  const inside = unique(paths).filter((path) => /^(?!\.\.|\/).+$/.test(path));
  const args = `${LOG} ${PLAIN_PATCHES} --format=%x00 --stdin`.split(' ');
  const log = await git(repo.root, args, { input: `${[commit, '--', ...inside].join('\n')}\n` });
  const [, ...patches] = log.split('\0');
  return patches.map((patch) => new Map(patch.split(/^diff --git .*$/m).map(addedBy)));
}

function addedBy(diff: string): [path: string, text: string] {
  const [header = '', ...added] = [...diff.matchAll(/^\+(.*)/gm)].map(([, line = '']) => line);
  return [header.slice('++ '.length).trim(), added.join('\n')];
}
