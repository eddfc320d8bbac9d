import { join } from 'node:path';
import { unique } from '../../core/collections.ts';
import type { Event } from '../../core/cycle/events.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import { SuretyError } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import { listSome } from '../../core/words.ts';
import { combine, holdsWork, type Merged } from '../../git/merge.ts';
import { isAncestor } from '../../git/objects.ts';
import { resetWorktree } from '../../git/worktree.ts';
import { readRecord, writeJson } from '../../store/files.ts';
import { inputsOf, type StepContext, scratchOf } from './context.ts';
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
  for (const [index, { feature_id, head_sha }] of state.behind.entries()) {
    // A feature that was squashed into the base would only conflict with its own copy.
    if (feature_id && (await holdsWork(repo, base, head_sha))) continue;
    const merged = await combine(repo, base, head_sha, `Merge ${names[index]}`);
    if (merged.conflicts.length > 0) {
      const message = `${names[index]} conflicts with the rest of what ${state.feature_id} is built on, in ${listSome(merged.conflicts)}.`;
      throw new SuretyError('UPSTREAM_CONFLICT', message, {
        next: 'Merge the earlier features first, then resume this one.',
      });
    }
    base = merged.commit;
  }
  const merged = await combine(repo, state.head_sha, base, `Merge ${listSome(names)} into ${state.branch}`);
  const { commit } = merged;

  // A crash may have put an earlier try on the branch. Its conflicts are still there, though git no longer sees any.
  const file = join(scratchOf(repo, state.feature_id), `sync-${state.base_sha}.json`);
  const earlier = readRecord<Merged>(file, 'commit');
  const inherited = earlier && (await isAncestor(repo, earlier.commit, commit)) ? earlier.conflicts : [];
  const conflicts = unique([...inherited, ...merged.conflicts]);
  if (conflicts.length > 0) writeJson(file, { commit: inherited.length > 0 ? earlier?.commit : commit, conflicts });
  // A reset, since the branch may be on an earlier try at this same merge.
  if (commit !== state.head_sha) await resetWorktree(dir, commit);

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
