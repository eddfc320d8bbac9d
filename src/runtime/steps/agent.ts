import { join } from 'node:path';
import type { AgentOutcome } from '../../agents/run-agent.ts';
import type { AgentEnded, AgentEnding } from '../../core/cycle/events.ts';
import type { StageResult } from '../../core/cycle/results.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import type { AgentStep } from '../../core/cycle/steps.ts';
import type { StopDetail, StopReason } from '../../core/cycle/stops.ts';
import { stageEntry } from '../../core/execution/catalog.ts';
import { projectExecutionPlan } from '../../core/execution/projection.ts';
import { listSome } from '../../core/words.ts';
import { readRecord, writeJson } from '../../store/files.ts';
import { briefFor } from './brief.ts';
import { callAgent, uncommittedScript } from './call-agent.ts';
import { type StepContext, scratchOf } from './context.ts';
import { reportOf } from './stage-report.ts';
import { enforceWorkspacePolicy, enterWorkspace } from './workspace.ts';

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
    readRecord<AgentOutcome<StageResult>>(kept, 'kind') ??
    (await callAgent(step, state, context, brief, workspace, given));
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
      next: [uncommittedScript(step, workspace) ?? outcome.next],
    });
  }
  return { type: 'agent_ended', head_sha: head, usage: outcome.usage, ending: ending() };
}
