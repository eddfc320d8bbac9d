import type { Event } from '../../core/cycle/events.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import { SuretyError } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import { listSome } from '../../core/words.ts';
import { git, WITHOUT_HOOKS } from '../../git/git.ts';
import { combine } from '../../git/merge.ts';
import { inputsOf, type StepContext } from './context.ts';
import { enterWorkspace } from './workspace.ts';

/**
 * Brings the branch up to date with its base, or puts it on top of other features. A conflict is committed with its
 * markers, so that the branch is the only state there is, and an agent then resolves it like any other finding.
 */
export async function sync(state: FeatureState, context: StepContext): Promise<Event> {
  const { repo, artifacts } = context;
  const { dir } = await enterWorkspace(repo, state, inputsOf(state, context).config);
  const names = state.behind.map(({ feature_id }) => feature_id ?? state.base_ref ?? 'its base');

  let base = state.base_sha;
  for (const [index, { head_sha }] of state.behind.entries()) {
    const merged = await combine(repo, base, head_sha, `Merge ${names[index]}`);
    if (merged.conflicts.length > 0) {
      const message = `${names[index]} conflicts with the rest of what ${state.feature_id} is built on, in ${listSome(merged.conflicts)}.`;
      throw new SuretyError('UPSTREAM_CONFLICT', message, {
        next: 'Merge the earlier features first, then resume this one.',
      });
    }
    base = merged.commit;
  }
  const { commit, conflicts } = await combine(
    repo,
    state.head_sha,
    base,
    `Merge ${listSome(names)} into ${state.branch}`,
  );
  // A reset, since a crash may have left the branch on an earlier try at this same merge.
  await git(dir, [...WITHOUT_HOOKS, 'reset', '--quiet', '--hard', commit]);

  const findings = conflicts.map(
    (path): Finding => ({
      code: 'MERGE_CONFLICT',
      severity: 'blocking',
      path,
      message: `Merging ${listSome(names)} left a conflict in ${path}.`,
      next_step: 'Resolve it, keeping what both sides meant, and remove the markers.',
    }),
  );
  return {
    type: 'synced',
    base_sha: base,
    head_sha: commit,
    conflicts: conflicts.length > 0 ? { paths: artifacts.put(conflicts), findings: artifacts.put(findings) } : null,
  };
}
