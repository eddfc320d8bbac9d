import { projectSecrets } from '../../checks/project-secrets.ts';
import type { StageReport } from '../../core/cycle/events.ts';
import type { ReportedFinding, StageResult } from '../../core/cycle/results.ts';
import type { PlanDigest } from '../../core/cycle/state.ts';
import type { StopDetail } from '../../core/cycle/stops.ts';
import { SuretyError } from '../../core/errors.ts';
import { bindCommand } from '../../core/execution/commands.ts';
import { fingerprintFinding } from '../../core/execution/review-ledger.ts';
import { type Finding, isBlocking } from '../../core/finding.ts';
import { claimsOf } from '../../core/plan/overlap.ts';
import { type Plan, withProse } from '../../core/plan/plan.ts';
import { readPlan } from '../../core/plan/read-plan.ts';
import { sliceCount } from '../../core/plan/slices.ts';
import { redact } from '../../core/redact.ts';
import type { Artifacts } from '../../store/feature-folder.ts';
import { savePlan } from '../feature-files.ts';
import { admit } from '../plans.ts';
import type { Brief } from './brief.ts';
import type { StepContext } from './context.ts';

/** Puts an agent's words, with secrets masked, into the artifact store, and keeps what the cycle's rules need. */
export function reportOf(
  result: StageResult,
  brief: Brief,
  context: StepContext,
): Omit<StageReport, 'revision' | 'digest'> {
  const { artifacts } = context;
  const secrets = projectSecrets(context.repo.root, brief.inputs.config);
  const clean = (text: string) => redact(text, secrets);
  const commands = (result.checks ?? []).map(({ command }) => clean(command));
  const questions = (result.questions ?? []).map(clean).filter((question) => question.trim());
  const wish = result.plan_change?.trim();
  const planChange: Finding[] = [
    { code: 'PLAN_CHANGE', severity: 'note', message: `The builder needs other files: ${clean(wish ?? '')}` },
  ];
  return {
    status: result.status,
    security_required: result.security_required ?? false,
    security_audit_ran: result.security_audit_ran ?? false,
    checks: commands.length > 0 ? { bindings: commands.map(bindCommand), commands: artifacts.put(commands) } : null,
    questions: questions.length > 0 ? artifacts.put({ lines: questions } satisfies StopDetail) : null,
    plan_change: wish ? artifacts.put(planChange) : null,
    findings: reviewFindings(result).map((finding) => {
      const words = { ...finding, title: clean(finding.title), detail: finding.detail && clean(finding.detail) };
      return { ...fingerprintFinding(finding), words: artifacts.put(words) };
    }),
    ...(brief.stage === 'plan' && questions.length === 0 && admission(result.plan, brief, context, clean)),
  };
}

/** A review that requests changes blocks, whether or not it says on what. */
function reviewFindings({ status, findings = [] }: StageResult): ReportedFinding[] {
  if (status !== 'CHANGES_REQUESTED' || findings.some(({ blocks_approval }) => blocks_approval)) return findings;
  const unnamed: ReportedFinding = {
    title: 'The review requests changes, and names none.',
    severity: 'medium',
    blocks_approval: true,
  };
  return findings.length > 0 ? findings.map((finding) => ({ ...finding, blocks_approval: true })) : [unnamed];
}

function admission(
  proposed: unknown,
  { inputs, plan: previous }: Brief,
  { repo, artifacts }: StepContext,
  clean: (text: string) => string,
) {
  try {
    const text = JSON.stringify(proposed ?? {});
    const plan = withProse(readPlan(text, 'The plan'), clean);
    const { rejection } = admit(inputs, plan, previous);
    if (rejection) {
      const summary: Finding = { code: rejection.code, severity: 'blocking', message: rejection.message };
      return { rejected: artifacts.put([summary, ...rejection.findings.filter(isBlocking)]) };
    }
    savePlan(repo.root, plan, 'run');
    return { admitted: digestPlan(plan, artifacts) };
  } catch (error) {
    if (!(error instanceof SuretyError)) throw error;
    return { rejected: artifacts.put(error.body.findings) };
  }
}

export function digestPlan(plan: Plan, artifacts: Artifacts): PlanDigest {
  return {
    artifact: artifacts.put(plan),
    version: plan.plan_version,
    slices: sliceCount(plan),
    claims: claimsOf(plan),
  };
}
