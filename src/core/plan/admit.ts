import type { Policy } from '../config/policy.ts';
import { type ErrorBody, errorBody } from '../errors.ts';
import { type Finding, isBlocking } from '../finding.ts';
import { obligationFinder } from '../sign-offs/select.ts';
import { idsOf, isEnforceable, labelOf, type Manifest, type Obligation } from '../spec/manifest.ts';
import { count } from '../words.ts';
import { within } from './paths.ts';
import { filesOf, type Plan, plansVerification, type TraceEntry } from './plan.ts';
import { sliceFaults } from './slices.ts';
import { traceReader } from './trace.ts';

export interface Submission {
  plan: Plan;
  /** The stored plan, when this is a revision. */
  previous: Plan | null;
  manifest: Manifest;
  policy: Policy;
  /** The policy wants a verified manifest for this spec. */
  manifestRequired: boolean;
  /** Obligations that a person has waived or left for another delivery. */
  excused: ReadonlySet<string>;
}

export interface TraceSummary {
  total_obligations: number;
  in_scope: number;
  deferred: number;
  out_of_scope: number;
  missing_trace_entries: number;
  invalid_trace_entries: number;
}

export interface Admission {
  findings: Finding[];
  summary: TraceSummary;
  rejection: ErrorBody | null;
}

/** In order of precedence: a rejection takes the first code that one of its findings has. */
const NEXT_ACTIONS = {
  VERSION_CONFLICT: 'Read the stored plan again, and submit a revision whose plan_version is one higher.',
  PLAN_INVALID: 'Correct the plan as each finding says.',
  SPEC_MANIFEST_MISSING: 'Have a person run `surety manifest <spec> --accept`, or add an Obligation Inventory.',
  PLAN_TRACE_MISSING: 'Add a plan_trace with one entry for each obligation.',
  PLAN_TRACE_INVALID: 'Correct the trace entries that the findings name.',
  PLAN_TRACE_INCOMPLETE: 'Add a trace entry for each obligation that the findings name.',
};
type Code = keyof typeof NEXT_ACTIONS;

function fault(code: Code, blocks: boolean, message: string, obligation_id?: string): Finding {
  return { code, severity: blocks ? 'blocking' : 'note', message, obligation_id };
}

export function admitPlan(submission: Submission): Admission {
  const trace = submission.policy.mode === 'off' ? [] : [...traceFaults(submission), ...relabelFaults(submission)];
  const findings = [...planFaults(submission), ...trace];
  const summary = summarise(submission, findings);
  const blocking = findings.filter(isBlocking);
  const codes = (Object.keys(NEXT_ACTIONS) as Code[]).filter((code) => blocking.some((found) => found.code === code));
  const [code] = codes;
  if (!code) return { findings, summary, rejection: null };

  const first = blocking.find((found) => found.code === code)?.message;
  const rejection = errorBody(code, `The plan is rejected: ${first} ${describe(summary)}`, {
    findings,
    next: codes.map((each) => NEXT_ACTIONS[each]),
    retryable: !codes.includes('SPEC_MANIFEST_MISSING'),
  });
  return { findings, summary, rejection };
}

/** Faults that no mode lets through. */
function* planFaults({ plan, previous, manifest }: Submission): Generator<Finding> {
  const stored = previous?.plan_version;
  if (stored && plan.plan_version !== stored + 1) {
    const message = `Version ${stored} is stored, so a revision has plan_version ${stored + 1}, not ${plan.plan_version}.`;
    yield fault('VERSION_CONFLICT', true, message);
  } else if (stored && (plan.revision_of ?? stored) !== stored) {
    yield fault('VERSION_CONFLICT', true, `It revises version ${plan.revision_of}, but version ${stored} is stored.`);
  }
  if (plan.feature_id !== manifest.feature_id) {
    yield fault('PLAN_INVALID', true, `Its feature_id is "${plan.feature_id}", not "${manifest.feature_id}".`);
  }
  for (const path of filesOf(plan).filter(within(plan.forbidden_areas ?? []))) {
    yield fault('PLAN_INVALID', true, `${path} is among its files and in one of its forbidden areas.`);
  }
  for (const message of sliceFaults(plan)) yield fault('PLAN_INVALID', true, message);
}

function* traceFaults({ plan, manifest, policy, manifestRequired, excused }: Submission): Generator<Finding> {
  const enforcing = policy.mode === 'enforce';
  const verified = manifest.artifact_type === 'verified';
  if (!verified) {
    const message = 'The spec has no verified manifest, so its trace cannot be enforced yet.';
    yield fault('SPEC_MANIFEST_MISSING', enforcing && manifestRequired, message);
  }
  const blocks = (obligation: Obligation) => enforcing && isEnforceable(manifest, obligation);
  if (!plan.plan_trace) {
    yield fault('PLAN_TRACE_MISSING', enforcing && verified && policy.block_on_missing_trace, 'It has no plan_trace.');
  }

  const traceOf = traceReader(plan);
  for (const obligation of manifest.obligations) {
    const id = obligation.obligation_id;
    const name = obligation.source_id ? `${obligation.source_id} (${id})` : id;
    const trace = traceOf(id);
    if (trace.status === 'invalid')
      yield fault('PLAN_TRACE_INVALID', blocks(obligation), `${name} ${trace.fault}.`, id);
    if (trace.status === 'missing' && !excused.has(id)) {
      const blocking = blocks(obligation) && policy.block_on_missing_trace;
      yield fault('PLAN_TRACE_INCOMPLETE', blocking, `${name} has no trace entry.`, id);
    }
  }

  const known = new Set(idsOf(manifest.obligations));
  const find = obligationFinder(manifest.obligations);
  for (const { obligation_id: id } of plan.plan_trace ?? []) {
    if (known.has(id)) continue;
    const [meant] = find(id);
    const message = meant
      ? `The trace must name ${id} by its id, ${meant.obligation_id}.`
      : `${id} is not in the manifest.`;
    yield fault('PLAN_TRACE_INVALID', enforcing && verified, message, id);
  }
}

/** A revision must not close a gap by asking for less. */
function* relabelFaults({ plan, previous, manifest, policy, excused }: Submission): Generator<Finding> {
  if (!previous || policy.allow_relabel) return;
  // Under `paths`, an entry with no verification is verified by its paths before anybody is asked about its kind.
  const needsSignOff = ({ kind = 'change' }: TraceEntry) => kind !== 'change' && policy.evidence !== 'paths';
  const [before, after] = [traceReader(previous), traceReader(plan)];
  for (const obligation of manifest.obligations) {
    const id = obligation.obligation_id;
    const [was, is] = [before(id), after(id)];
    if (excused.has(id) || was.status === 'missing' || was.entry.disposition !== 'in_scope') continue;
    const blocks = policy.mode === 'enforce' && isEnforceable(manifest, obligation);
    const refuse = (what: string) => {
      const message = `${labelOf(obligation)} was in scope, and a revision may not ${what}. Only a person lets an obligation go.`;
      return fault('PLAN_TRACE_INVALID', blocks, message, id);
    };
    if (is.status === 'missing') {
      if (!policy.block_on_missing_trace) yield refuse('drop it');
    } else if (is.entry.disposition !== 'in_scope') {
      yield refuse(`relabel it ${is.entry.disposition}`);
    } else if (plansVerification(was.entry) && !plansVerification(is.entry) && !needsSignOff(is.entry)) {
      yield refuse('drop all of its verification');
    }
  }
}

function summarise({ plan, manifest }: Submission, findings: Finding[]): TraceSummary {
  const disposed = (disposition: string) => plan.plan_trace?.filter((e) => e.disposition === disposition).length ?? 0;
  const found = (code: Code) => findings.filter((finding) => finding.code === code).length;
  return {
    total_obligations: manifest.obligations.length,
    in_scope: disposed('in_scope'),
    deferred: disposed('deferred'),
    out_of_scope: disposed('out_of_scope'),
    missing_trace_entries: found('PLAN_TRACE_INCOMPLETE'),
    invalid_trace_entries: found('PLAN_TRACE_INVALID'),
  };
}

function describe(summary: TraceSummary): string {
  return (
    `Of ${count(summary.total_obligations, 'obligation')}: ${summary.in_scope} in scope, ` +
    `${summary.deferred + summary.out_of_scope} deferred or out of scope, ` +
    `${summary.missing_trace_entries} missing from the trace, ${summary.invalid_trace_entries} invalid.`
  );
}
