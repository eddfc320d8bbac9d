import { unique } from '../../core/collections.ts';
import type { Audit } from '../../core/coverage/audit.ts';
import { explainAudit } from '../../core/coverage/explanation.ts';
import type { Plan } from '../../core/plan/plan.ts';
import { traceReader } from '../../core/plan/trace.ts';
import { labelOf, type Manifest } from '../../core/spec/manifest.ts';
import { inWords } from '../../core/words.ts';
import { marksOf } from '../../report/html/marks.ts';
import type { ObligationView } from '../../report/html/view.ts';

export function auditedObligations(audit: Audit, manifest: Manifest | null): ObligationView[] {
  return explainAudit(audit, manifest).entries.map((entry) => {
    const { obligation_id, title, notes, scenarios, source, kind, advisory, tests, uncited_scenarios } = entry;
    const { verdict, reason, next_step, proposal, waiver } = entry;
    const testFiles = tests.flatMap(({ file }) => file ?? []);
    return {
      ...{ obligation_id, title, notes, scenarios, source, kind, advisory, tests, uncited_scenarios },
      ...{ verdict, reason, next_step, proposal, waiver },
      label: labelOf(entry),
      marks: marksOf(entry, audit.plan !== null),
      places: unique([...testFiles, ...entry.planned_test_paths, ...entry.planned_paths]),
    };
  });
}

/** Before the first audit there is only the spec, and then the plan. */
export function pendingObligations(manifest: Manifest, plan: Plan | null): ObligationView[] {
  const traceOf = plan && traceReader(plan);
  return manifest.obligations.map((obligation) => {
    const { obligation_id, title, notes, scenarios, advisory, generated_from } = obligation;
    const trace = traceOf?.(obligation_id);
    const entry = trace?.status === 'mapped' ? trace.entry : null;
    const to = entry?.disposition === 'in_scope' ? entry.kind : entry?.disposition;
    const proposal = entry && to && to !== 'change' ? { to, reason: entry.notes } : null;
    return {
      ...{ obligation_id, title, notes, scenarios, advisory, proposal },
      label: labelOf(obligation),
      source: generated_from,
      verdict: 'pending',
      reason: proposal && `The plan proposes "${inWords(proposal.to)}": ${proposal.reason}`,
      marks: { planned: entry ? 'yes' : 'not_judged', built: 'not_judged', tested: 'not_judged', proven: 'not_judged' },
      tests: [],
      uncited_scenarios: [],
      places: [],
    };
  });
}
