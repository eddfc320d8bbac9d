import type { FeatureState } from '../../core/cycle/state.ts';
import { commitTree } from '../../git/commit.ts';
import { git, splitNul } from '../../git/git.ts';
import { type Merged, mergeTrees, treeOf } from '../../git/merge.ts';
import type { Repository } from '../../git/repository.ts';
import { scratchCommit } from '../../git/snapshot.ts';
import { baseAbove } from './stack.ts';

export type Strategy = 'merge' | 'squash' | 'rebase';

/** The commit that the base would move to. No ref or checkout is touched, and every strategy gives the same files. */
export async function mergeResult(
  repo: Repository,
  state: FeatureState,
  baseTip: string,
  strategy: Strategy,
): Promise<Merged> {
  const { feature_id, branch, head_sha, spec_path } = state;
  const { tree, conflicts } = await mergeTrees(repo, await baseAbove(repo, state, baseTip), head_sha);
  if (conflicts.length > 0 || head_sha === state.base_sha) return { commit: baseTip, conflicts };
  const commit = (subject: string, ...parents: string[]) =>
    commitTree(repo.root, tree, parents, `${subject}\n\nSpec: ${spec_path}\n`);

  if (strategy === 'merge') return { commit: await commit(`Merge ${branch}`, baseTip, head_sha), conflicts };
  if (strategy === 'squash') return { commit: await commit(`Build ${feature_id}`, baseTip), conflicts };
  const replayed = await replay(repo, state, baseTip);
  const isWhole = (await treeOf(repo, replayed)) === tree;
  return { commit: isWhole ? replayed : await commit(`Finish ${feature_id}`, replayed), conflicts };
}

/** Copies the feature's own commits onto the base, as far as the first whose conflict only a later commit resolves. */
async function replay(repo: Repository, { base_sha, head_sha }: FeatureState, baseTip: string): Promise<string> {
  const listing = await git(repo.root, [
    ...['log', '-z', '--reverse', '--topo-order', '--no-merges', '--no-show-signature', '--date=raw'],
    '--format=%H%n%P%n%an%n%ae%n%ad%n%B',
    ...[head_sha, `^${base_sha}`, `^${baseTip}`, '--'],
  ]);
  let top = baseTip;
  for (const record of splitNul(listing)) {
    const [commit = '', parent, GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, GIT_AUTHOR_DATE, ...message] = record.split('\n');
    if (!parent) break;
    if (parent === top) {
      top = commit;
      continue;
    }
    // Giving both sides one parent makes this a cherry-pick.
    const ours = await scratchCommit(repo, `${top}^{tree}`, parent, 'So far');
    const { tree, conflicts } = await mergeTrees(repo, ours, commit);
    if (conflicts.length > 0) break;
    const author = { GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, GIT_AUTHOR_DATE };
    if (tree !== (await treeOf(repo, top))) top = await commitTree(repo.root, tree, [top], message.join('\n'), author);
  }
  return top;
}
