import { ContractError } from './contract-error.ts';
import { revise } from './rules.ts';
import type { ConditionalObligation, Control, ExecutionPlan, Stage } from './schema.ts';

/** Settles a pending stage or control, together with the conditional obligations that are still open on it. */
export function resolveDecision(
  plan: ExecutionPlan,
  subject: string,
  applies: boolean,
  reason: string,
  provenance = 'observed',
): ExecutionPlan {
  const decision = plan.decisions.find((candidate) => candidate.subject === subject);
  if (!decision) throw new ContractError(`No decision on "${subject}" is pending.`);
  if (!reason.trim() || !provenance.trim())
    throw new ContractError(`The decision on "${subject}" must say why, and who made it.`);

  const obligations = plan.obligations.map((obligation) =>
    obligation.subject === subject && obligation.state === 'pending'
      ? settled(obligation, applies, reason)
      : obligation,
  );
  const bound = applies && (decision.required || isObliged(obligations, subject));
  const resolved = { resolution: 'resolved', reason, provenance } as const;
  const asStage = (stage: Stage): Stage => ({
    ...stage,
    ...resolved,
    obligation: bound ? 'required' : 'optional',
    selected: applies,
    state: applies ? 'planned' : 'not_selected',
  });
  const asControl = (control: Control): Control => {
    const unbound = applies ? control.requirement : 'not_required';
    return { ...control, ...resolved, requirement: bound ? 'required' : unbound };
  };
  return revise(plan, {
    stages: plan.stages.map((stage) => (stage.stage_id === subject ? asStage(stage) : stage)),
    controls: plan.controls.map((control) => (control.control_id === subject ? asControl(control) : control)),
    decisions: plan.decisions.filter((other) => other !== decision),
    obligations,
  });
}

export function settleObligation(plan: ExecutionPlan, id: string, applies: boolean, reason: string): ExecutionPlan {
  const obligation = plan.obligations.find(({ obligation_id }) => obligation_id === id);
  if (!obligation) throw new ContractError(`The plan has no conditional obligation "${id}".`);
  if (obligation.state === 'applies' && !applies) {
    throw new ContractError(`Conditional obligation "${id}" applies, and cannot be withdrawn.`);
  }
  const obligations = plan.obligations.map((other) => (other === obligation ? settled(other, applies, reason) : other));
  return revise(plan, { obligations });
}

export const isObliged = (obligations: readonly ConditionalObligation[], subject: string): boolean =>
  obligations.some((obligation) => obligation.subject === subject && obligation.state === 'applies');

export const settled = (
  obligation: ConditionalObligation,
  applies: boolean,
  reason: string,
): ConditionalObligation => ({
  ...obligation,
  state: applies ? 'applies' : 'not_applicable',
  reason,
});
