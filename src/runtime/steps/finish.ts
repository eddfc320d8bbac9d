import { rmSync } from 'node:fs';
import type { Event } from '../../core/cycle/events.ts';
import { evolve } from '../../core/cycle/evolve.ts';
import type { FeatureReport } from '../../core/cycle/feature-report.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import type { FinishStep } from '../../core/cycle/steps.ts';
import { summarise } from '../../core/cycle/summary.ts';
import { detachWorktree } from '../../git/worktree.ts';
import { shellCommand, supervise } from '../../process/supervise.ts';
import { featureText } from '../../report/text/feature.ts';
import { writeAtomically } from '../../store/files.ts';
import { updateOrigin } from '../../store/origin.ts';
import { featureFile } from '../feature-files.ts';
import { describeFeature } from '../feature-report.ts';
import { fenced } from '../prompt-files.ts';
import { inputsOf, type StepContext, scratchOf, worktreeOf } from './context.ts';

const NOTIFY_TIMEOUT_MS = 30_000;

/** Ends a cycle: frees the branch, writes the view for people, and tells whoever asked to be told. */
export async function finish({ halt }: FinishStep, state: FeatureState, context: StepContext): Promise<Event> {
  const { repo } = context;
  const { feature_id, head_sha } = state;
  const event: Event = { type: 'finished', halt };
  const ended = evolve(state, { ...event, at: state.now });

  await detachWorktree(worktreeOf(repo, feature_id));
  if (!halt) {
    updateOrigin(repo.root, feature_id, { delivered_at: head_sha === state.base_sha ? undefined : head_sha });
    rmSync(scratchOf(repo, feature_id), { recursive: true, force: true });
  }
  const report = saveStateView(repo.root, ended);

  const notify = halt?.reason !== 'stopped' && inputsOf(state, context).config.notify;
  if (notify) {
    const input = `${JSON.stringify(report.summary)}\n`;
    const { exitCode } = await supervise({
      argv: shellCommand(notify),
      cwd: repo.root,
      env: process.env,
      input,
      timeoutMs: NOTIFY_TIMEOUT_MS,
    });
    if (exitCode !== 0) context.onNotice?.(`${feature_id}: the notify command ended with ${exitCode ?? 'a signal'}.`);
  }
  return event;
}

export function saveStateView(root: string, state: FeatureState): FeatureReport {
  const report = describeFeature(root, summarise(state), state);
  const text = `# ${state.feature_id}\n\n${fenced(featureText(report))}\n`;
  writeAtomically(featureFile(root, state.feature_id, 'state.md'), text);
  return report;
}
