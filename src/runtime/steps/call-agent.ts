import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type * as z from 'zod';
import { runAgent } from '../../agents/run-agent.ts';
import { projectSecrets } from '../../checks/project-secrets.ts';
import { prepareWorkspace } from '../../checks/workspace.ts';
import type { Agent, Config } from '../../core/config/config.ts';
import { agentsFor } from '../../core/config/roles.ts';
import { RESULTS, type StageResult } from '../../core/cycle/results.ts';
import { totalUsage } from '../../core/cycle/spending.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import type { AgentStep } from '../../core/cycle/steps.ts';
import { SuretyError } from '../../core/errors.ts';
import { stageEntry } from '../../core/execution/catalog.ts';
import { idsOf } from '../../core/spec/manifest.ts';
import { git } from '../../git/git.ts';
import { whileRewriting } from '../../git/worktree.ts';
import { ensureSuretyFolder, suretyFolder } from '../../store/feature-folder.ts';
import { writeIfChanged } from '../../store/files.ts';
import { featureFile, specText } from '../feature-files.ts';
import type { Brief } from './brief.ts';
import { pidFileOf, type StepContext, scratchOf } from './context.ts';
import { promptFor } from './prompt.ts';
import type { Workspace } from './workspace.ts';

/** Advice for a failed agent. A command runs in the worktree, which has only what is committed. */
export function uncommittedScript(step: AgentStep, { repo, dir, config }: Workspace): string | undefined {
  const words = performerOf(step, config).run?.split(/['"\s]+/) ?? [];
  const lacking = words.find((word) => existsSync(resolve(repo.root, word)) && !existsSync(resolve(dir, word)));
  return lacking && `The agent runs in a worktree, which lacks ${lacking}. Commit it, or give its absolute path.`;
}

function performerOf({ stage, fallback }: AgentStep, config: Config): Agent {
  const [agent, second = agent] = agentsFor(config, stage);
  return fallback ? second : agent;
}

/** Readies the worktree, and gives the agent its prompt and context. */
export async function callAgent(
  step: AgentStep,
  state: FeatureState,
  context: StepContext,
  brief: Brief,
  workspace: Workspace,
  given: object,
) {
  const { repo, signal, onProgress } = context;
  const { inputs, plan, audit, findings } = brief;
  const { config, feature_id } = inputs;
  const writable = stageEntry(step.stage).workspace === 'workspace_write';
  const logFile = (name: string) => featureFile(repo.root, feature_id, `logs/${step.attempt_id}-${name}.log`);
  await furnish(workspace, state, brief);
  if (writable) {
    // What a crash leaves of a set-up must not be kept as the agent's work.
    const failure = await whileRewriting(workspace.dir, () =>
      prepareWorkspace(repo, workspace.dir, config, { signal, logFile: logFile('setup') }).then(
        () => null,
        (error: unknown) => error,
      ),
    );
    // Once there is a change, it may be the change that broke the set-up, and the agent is here to mend it.
    if (failure && (!(failure instanceof SuretyError) || !audit)) throw failure;
  }

  return runAgent({
    agent: performerOf(step, config),
    stage: step.stage,
    cwd: workspace.dir,
    writable,
    prompt: promptFor(brief),
    context: {
      feature_id,
      stage: step.stage,
      attempt_id: step.attempt_id,
      plan_id: state.execution.plan_id,
      ...given,
      spec: specText(inputs),
      spec_path: state.spec_path,
      approach: inputs.approach,
      manifest: inputs.manifest,
      plan,
      slice: brief.slice,
      obligation_ids: idsOf(brief.obligations),
      spec_traceability_audit: audit?.spec_traceability_audit ?? null,
      findings: findings.length > 0 ? findings : null,
      answers: brief.answers,
      security_required: brief.securityRequired,
    },
    resultSchema: RESULTS[step.stage] as z.ZodType<StageResult>,
    attemptDir: join(scratchOf(repo, feature_id), step.attempt_id),
    logFile: logFile(step.stage),
    pidFile: pidFileOf(repo, feature_id),
    commands: [
      config.setup ?? [],
      Object.values(config.checks).flatMap(({ run, focus }) => (focus ? [run, focus] : run)),
      config.allowed_commands,
    ].flat(),
    secrets: projectSecrets(repo.root, config),
    timeoutMs: config.limits.stage_timeout,
    idleTimeoutMs: config.limits.idle_timeout,
    budgetUsd: config.limits.budget_usd - totalUsage(state).cost_usd,
    signal,
    onActivity: onProgress,
  });
}

/** Puts the spec, and for a reviewer the diff, where an agent with no shell can read them and git does not see them. */
async function furnish({ dir }: Workspace, state: FeatureState, { stage, inputs }: Brief): Promise<void> {
  ensureSuretyFolder(dir);
  writeIfChanged(join(suretyFolder(dir), 'spec.md'), specText(inputs));
  if (stage !== 'review' && stage !== 'rereview') return;
  const reviewed = state.execution.review.reviewed_head_sha;
  const since = typeof reviewed === 'string' && reviewed !== state.head_sha ? reviewed : state.base_sha;
  await git(dir, [
    'diff-tree',
    '-p',
    '-M',
    `--output=${join(suretyFolder(dir), 'change.diff')}`,
    since,
    state.head_sha,
  ]);
}
