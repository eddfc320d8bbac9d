import { hasReport, policyOf } from '../config/config.ts';
import type { Policy } from '../config/policy.ts';
import type { TraceEntry } from '../plan/plan.ts';
import type { Kind } from '../sign-offs/kind.ts';
import type { ResolvedSignOffs } from '../sign-offs/resolve.ts';
import { isEnforceable, labelOf, type Obligation } from '../spec/manifest.ts';
import { inWords } from '../words.ts';
import type { AuditEntry } from './audit.ts';
import type { Facts } from './facts.ts';
import { climb, needsVerification, type Observation, type Rung } from './ladder.ts';
import { type Observer, observer } from './observe.ts';

export const kindOf = (obligation: Obligation, signOffs: ResolvedSignOffs): Kind =>
  signOffs.kinds.get(obligation.obligation_id) ?? obligation.kind ?? 'change';

export function auditEntries(facts: Facts): AuditEntry[] {
  const reader = observer(facts);
  return facts.manifest.obligations.map((obligation) => entryFor(obligation, facts, reader));
}

function entryFor(obligation: Obligation, facts: Facts, reader: Observer): AuditEntry {
  const { obligation_id, source_id, title, generated_from } = obligation;
  const trace = reader.entryOf(obligation);
  const seen = reader.observe(obligation, kindOf(obligation, facts.signOffs));
  const { rung, proposal } = withSignOffs(obligation, seen, trace, facts, reader);
  const advisory = !isEnforceable(facts.manifest, obligation) && !facts.enforcedAtBase.has(obligation_id);
  return {
    obligation_id,
    source_id,
    title,
    source: { path: generated_from.path, line: generated_from.line },
    kind: seen.kind,
    advisory,
    trace_status: seen.traceStatus,
    planned_paths: seen.plannedPaths,
    planned_test_paths: trace?.planned_test_paths ?? [],
    implementation_evidence: {
      planned_paths_exist: trace ? trace.planned_paths.some(facts.exists) : seen.implemented,
      planned_paths_touched: seen.implemented,
    },
    verification_evidence: {
      required: needsVerification(seen),
      planned_test_paths_exist: Boolean(trace?.planned_test_paths?.length) && seen.missingTestPaths.length === 0,
      gate_evidence_present: seen.gateFault === null,
    },
    status: rung.status,
    audit_status: auditStatusOf(rung),
    proof: seen.proof?.proof ?? (policyOf(facts.config).evidence === 'paths' ? null : 'untested'),
    tests: seen.proof?.tests ?? [],
    uncited_scenarios: seen.proof?.uncited_scenarios ?? [],
    verdict: rung.verdict,
    reason: rung.reason,
    next_step: rung.nextStep,
    gap: rung.gap,
    awaits_checks: rung.awaitsChecks ?? false,
    proposal,
    waiver: facts.signOffs.waivers.get(obligation_id) ?? null,
    blocks: !advisory && blocksUnder(policyOf(facts.config), rung),
  };
}

/** The ladder's answer, with what a person has said about the obligation or still has to. */
function withSignOffs(
  obligation: Obligation,
  seen: Observation,
  trace: TraceEntry | null,
  facts: Facts,
  reader: Observer,
) {
  const settled = (rung: Rung, proposal: AuditEntry['proposal'] = null) => ({ rung, proposal });
  const id = obligation.obligation_id;
  const rung = climb(seen);
  const letGo = (verdict: Rung['verdict'], reason: string | null, nextStep: string | null = null): Rung => ({
    ...rung,
    verdict,
    gap: null,
    awaitsChecks: false,
    reason,
    nextStep,
  });
  if (rung.status === 'verified') return settled(rung);

  const waiver = facts.signOffs.waivers.get(id);
  if (waiver) return settled(letGo(seen.kind === 'manual' ? 'manual' : 'waived', waiver.reason));
  if (seen.proof?.delivered && seen.level !== 'paths' && seen.kind === 'change') {
    // What landed earlier is judged by its tests alone, whatever this delivery's plan and scope say.
    const earlier = climb({ ...seen, traceStatus: 'derived', disposition: 'in_scope' });
    return settled(earlier.gap || seen.disposition === 'in_scope' ? earlier : letGo(earlier.verdict, null));
  }
  if (facts.signOffs.remaining.has(id)) return settled({ ...letGo('remaining', null), status: 'deferred' });

  const confirm = `surety confirm ${facts.manifest.feature_id}`;
  if (trace && trace.disposition !== 'in_scope') {
    const reason = `The plan has it ${inWords(trace.disposition)}: ${trace.notes}`;
    return settled(letGo('unconfirmed', reason, `Agree with \`${confirm}\`.`), {
      to: trace.disposition,
      reason: trace.notes,
    });
  }
  if (seen.kind === 'manual') {
    const waive = `surety waive ${facts.manifest.feature_id} ${labelOf(obligation)} --reason "…"`;
    return settled(letGo('unconfirmed', 'Only a person can check it.', `Check it, then \`${waive}\`.`));
  }
  if (trace?.kind && trace.kind !== seen.kind && !facts.signOffs.kinds.has(id)) {
    const proposed = climb(reader.observe(obligation, trace.kind));
    const proposal = { to: trace.kind, reason: trace.notes };
    if (proposed.gap) return settled(proposed, proposal);
    const reason = `The plan proposes the kind "${trace.kind}": ${trace.notes}`;
    return settled(letGo('unconfirmed', reason, `Agree with \`${confirm}\`.`), proposal);
  }
  if (!facts.plan?.plan_trace) return settled({ ...rung, ...adviceWithoutPlan(rung, seen, facts) });
  const misnamed = facts.plan.plan_trace.find(({ obligation_id }) => obligation_id === obligation.source_id);
  return settled(
    misnamed && rung.status === 'missing_trace'
      ? { ...rung, nextStep: `In the plan_trace, write ${id} in place of ${obligation.source_id}.` }
      : rung,
  );
}

/** The ladder speaks of a plan. Where there is none, what is missing is a citation or a link. */
function adviceWithoutPlan({ status }: Rung, seen: Observation, { config }: Facts): Partial<Rung> {
  if (status === 'planned_only' && seen.kind !== 'change') {
    return { nextStep: 'Make the change, or name its files under `links` in the sign-off file.' };
  }
  if (status !== 'missing_trace') return {};
  if (!hasReport(config)) {
    return {
      reason: 'No plan traces it, and no check has a report to show which tests cite it.',
      nextStep: "Name your tests' JUnit XML under the check's `report`, or pass a plan with --plan.",
    };
  }
  return {
    reason: seen.proof?.cause ?? 'No test cites it.',
    nextStep: seen.proof?.next_step ?? `Write a test with "${seen.citation}" in its name, or link one.`,
  };
}

function auditStatusOf({ status, testsLacking }: Rung): AuditEntry['audit_status'] {
  if (status === 'verified') return 'covered';
  if (status === 'missing_trace') return status;
  if (status === 'in_progress') return testsLacking ? 'verification_missing' : 'evidence_missing';
  return 'scope_only';
}

function blocksUnder(policy: Policy, { gap, verdict }: Rung): boolean {
  if (policy.mode !== 'enforce') return false;
  if (gap === 'planning_gap') return policy.block_on_missing_trace;
  if (gap === 'verification_gap') return policy.block_on_verification_missing;
  return gap !== null || verdict === 'unconfirmed';
}
