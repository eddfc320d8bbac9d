import type { Audit } from '../../core/coverage/audit.ts';
import { agentWork } from '../../core/cycle/audit-digest.ts';
import type { ReviewItem } from '../../core/cycle/feature-report.ts';
import type { FeatureState } from '../../core/cycle/state.ts';
import type { AgentStage } from '../../core/execution/catalog.ts';
import { isDue } from '../../core/execution/stages.ts';
import type { Finding } from '../../core/finding.ts';
import type { Plan } from '../../core/plan/plan.ts';
import { laterObligations } from '../../core/plan/slices.ts';
import { traceReader } from '../../core/plan/trace.ts';
import type { CheckOutcome } from '../../core/proof/evidence.ts';
import { excusedBy, resolveSignOffs } from '../../core/sign-offs/resolve.ts';
import type { Obligation } from '../../core/spec/manifest.ts';
import { idsOf } from '../../core/spec/manifest.ts';
import type { Artifacts } from '../../store/feature-folder.ts';
import { reviewItems } from '../feature-report.ts';
import { inputsOf, planOf, type RunInputs, type StepContext } from './context.ts';

export interface QuestionsAnswered {
  questions: string[];
  answer: string;
}

/** What a stage needs to know: its own obligations and what is open, never the whole history. */
export interface Brief {
  stage: AgentStage;
  inputs: RunInputs;
  plan: Plan | null;
  /** The index of the slice under way, when the plan has several. */
  slice: number | null;
  audit: Audit | null;
  obligations: Obligation[];
  findings: ((Finding & { detail?: string }) | ReviewItem)[];
  answers: QuestionsAnswered[];
  securityRequired: boolean;
}

export function briefFor(stage: AgentStage, state: FeatureState, context: StepContext): Brief {
  const { artifacts } = context;
  const inputs = inputsOf(state, context);
  const plan = planOf(state, context);
  const audit = state.audit && artifacts.get<Audit>(state.audit.artifact);
  return {
    stage,
    inputs,
    plan,
    slice: (state.plan?.slices ?? 1) > 1 ? state.slice : null,
    audit,
    obligations: obligationsFor(stage, state, inputs, plan, audit),
    findings: findingsFor(stage, state, audit, artifacts),
    answers: state.answers.map((id) => artifacts.get<QuestionsAnswered>(id)),
    securityRequired: isDue(state.execution, 'security'),
  };
}

function obligationsFor(
  stage: AgentStage,
  state: FeatureState,
  inputs: RunInputs,
  plan: Plan | null,
  audit: Audit | null,
) {
  const { obligations } = inputs.manifest;
  const excused = excusedBy(resolveSignOffs(inputs.signOffs, inputs.manifest));
  const later = laterObligations(plan, state.slice, idsOf(obligations));
  const traceOf = plan?.plan_trace ? traceReader(plan) : null;
  const entries = new Map(audit?.entries.map((entry) => [entry.obligation_id, entry]));

  return obligations.filter(({ obligation_id: id }) => {
    const [trace, entry] = [traceOf?.(id), entries.get(id)];
    const hasGap = Boolean(entry?.gap && !entry.awaits_checks);
    if (excused.has(id) && !hasGap) return false;
    if (stage === 'issue_review' || stage === 'plan') return trace?.status !== 'mapped' || hasGap;
    const isLetGo = trace?.status === 'mapped' && trace.entry.disposition !== 'in_scope' && !hasGap;
    if (stage === 'rereview' || later.has(id) || isLetGo) return false;
    return stage === 'review' || hasGap || !entry || entry.verdict === 'remaining';
  });
}

function findingsFor(
  stage: AgentStage,
  state: FeatureState,
  audit: Audit | null,
  artifacts: Artifacts,
): Brief['findings'] {
  const listed = (id: string | null | undefined) => (id ? artifacts.get<Finding[]>(id) : []);
  const work = audit ? agentWork(audit) : { checks: [], findings: [] };
  if (stage === 'issue_review' || stage === 'review') return [];
  if (stage === 'rereview') return reviewItems(state, artifacts);
  if (stage === 'plan') return [...listed(state.rejection?.findings), ...listed(state.plan_change), ...work.findings];
  const fromReview = stage === 'resolve' ? reviewItems(state, artifacts) : [];
  return [...listed(state.trouble?.findings), ...work.checks.map(checkFailure), ...work.findings, ...fromReview];
}

function checkFailure({ name, cause, failed_tests, output }: CheckOutcome): Brief['findings'][number] {
  const tests = failed_tests.slice(0, 20).map((test) => `${test.name} (${test.file ?? 'no file'}): ${test.message}`);
  return {
    code: 'CHECK_FAILED',
    severity: 'blocking',
    subject: name,
    message: `The check "${name}" did not pass. ${cause}`,
    detail: [...tests, output.slice(tests.length > 0 ? -2000 : -6000)].join('\n').trim(),
  };
}
