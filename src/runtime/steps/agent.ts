import { join } from 'node:path';
import type * as z from 'zod';
import { type AgentOutcome, runAgent } from '../../agents/run-agent.ts';
import { projectSecrets } from '../../checks/project-secrets.ts';
import { prepareWorkspace } from '../../checks/workspace.ts';
import { agentsFor } from '../../core/config/roles.ts';
import type { AgentEnded, AgentEnding } from '../../core/cycle/events.ts';
import { RESULTS, type StageResult } from '../../core/cycle/results.ts';
import { totalUsage } from '../../core/cycle/spending.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import type { AgentStep } from '../../core/cycle/steps.ts';
import type { StopDetail, StopReason } from '../../core/cycle/stops.ts';
import { SuretyError } from '../../core/errors.ts';
import { stageEntry } from '../../core/execution/catalog.ts';
import { projectExecutionPlan } from '../../core/execution/projection.ts';
import { idsOf } from '../../core/spec/manifest.ts';
import { listSome } from '../../core/words.ts';
import { git } from '../../git/git.ts';
import { whileRewriting } from '../../git/worktree.ts';
import { ensureSuretyFolder, suretyFolder } from '../../store/feature-folder.ts';
import { readRecord, writeIfChanged, writeJson } from '../../store/files.ts';
import { featureFile, specText } from '../feature-files.ts';
import { type Brief, briefFor } from './brief.ts';
import { pidFileOf, type StepContext, scratchOf } from './context.ts';
import { promptFor } from './prompt.ts';
import { reportOf } from './stage-report.ts';
import { enforceWorkspacePolicy, enterWorkspace, type Workspace } from './workspace.ts';

const COMMIT_SUBJECTS: Partial<Record<AgentStep['stage'], string>> = {
  implement: 'Build',
  qa: 'Test',
  resolve: 'Fix findings on',
};

/** Has an agent do one stage, then commits its work or holds it to having made none. */
export async function performAgentStep(
  step: AgentStep,
  state: FeatureState,
  context: StepContext,
): Promise<AgentEnded> {
  const brief = briefFor(step.stage, state, context);
  const workspace = await enterWorkspace(context.repo, state, brief.inputs.config);
  const given = { revision: state.execution.revision, digest: projectExecutionPlan(state.execution).digest };

  // A crash after the agent has answered must not cost a second call.
  const kept = join(scratchOf(context.repo, state.feature_id), step.attempt_id, 'outcome.json');
  const outcome =
    readRecord<AgentOutcome<StageResult>>(kept, 'kind') ?? (await ask(step, state, context, brief, workspace, given));
  if (outcome.kind === 'result') writeJson(kept, outcome);

  const slice = brief.slice === null || step.stage === 'resolve' ? '' : `, slice ${brief.slice + 1}`;
  const subject = `${COMMIT_SUBJECTS[step.stage]} ${state.feature_id}${slice}${outcome.kind === 'result' ? '' : ' (unfinished)'}`;
  const policy = stageEntry(step.stage).workspace;
  const { head, violations } = await enforceWorkspacePolicy(
    workspace,
    policy,
    `${subject}\n\nSpec: ${state.spec_path}\n`,
  );

  const halt = (reason: StopReason, detail?: StopDetail): AgentEnding => ({
    kind: 'halted',
    halt: { reason, detail: detail && context.artifacts.put(detail) },
  });
  function ending(): AgentEnding {
    if (outcome.kind === 'aborted') return halt('stopped');
    if (violations.length > 0)
      return halt('workspace_violation', { lines: [`${step.stage} changed ${listSome(violations)}.`] });
    if (outcome.kind === 'rate_limited') return { kind: 'rate_limited', until: outcome.resetAt };
    if (outcome.kind === 'result')
      return { kind: 'reported', report: { ...given, ...reportOf(outcome.result, brief, context) } };
    return halt(outcome.cause === 'budget' ? 'budget' : 'agent_failed', {
      lines: [outcome.message],
      next: [outcome.next],
    });
  }
  return { type: 'agent_ended', head_sha: head, usage: outcome.usage, ending: ending() };
}

async function ask(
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

  const [agent, fallback = agent] = agentsFor(config, step.stage);
  return runAgent({
    agent: step.fallback ? fallback : agent,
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
