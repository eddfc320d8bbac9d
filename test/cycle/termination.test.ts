import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseConfig } from '../../src/core/config/config.ts';
import { decide, publicationKey } from '../../src/core/cycle/decide.ts';
import { evolve } from '../../src/core/cycle/evolve.ts';
import type { FeatureState } from '../../src/core/cycle/state.ts';
import { summarise } from '../../src/core/cycle/summary.ts';
import { buildExecutionPlan } from '../../src/core/execution/build.ts';
import { AGENT_STAGES, stageEntry } from '../../src/core/execution/catalog.ts';
import { activeChecks } from '../../src/core/execution/checks.ts';
import { bindCommand } from '../../src/core/execution/commands.ts';
import { parseExecutionPlan } from '../../src/core/execution/parse.ts';
import { reconcileExecutionPlan } from '../../src/core/execution/reconcile.ts';
import { NO_USAGE } from '../../src/core/usage.ts';

const INVOCATIONS = [
  {},
  { profile: 'prototype' },
  { profile: 'full' },
  { profile: 'hotfix' },
  { objective: 'merge_ready' },
  { from: 'review' },
  { from: 'resolve' },
  { from: 'rereview', objective: 'merge_ready' },
  { stages: ['rereview=disabled'] },
  { stages: ['resolve=disabled', 'security=disabled'] },
  { profile: 'custom', objective: 'local_change', stages: ['verify=disabled'] },
];
const MOST_STEPS = 2000;

/** Drives the real `decide` and `evolve` through a world in which agents, checks, CI and people do as the dice say. */
function simulate(invocation: any, ci: string, dice: Iterator<number>) {
  const chance = (percent: number) => dice.next().value < percent;
  const config = parseConfig(`checks: { test: { run: test } }\nexecution: { ci: ${ci} }`);
  const built = buildExecutionPlan({
    planId: 'plan-1',
    repository: 'r',
    workItem: 'f',
    provenance: 'run',
    baseRef: 'main',
    execution: config.execution,
    invocation,
    hasCodeHost: true,
    executors: {},
    manifestVerified: true,
    criteria: { specSha256: '', obligationIds: ['OBL-001'] },
    checks: config.checks,
  });
  const performers = Object.fromEntries(AGENT_STAGES.map((stage) => [stage, [{ executor: 'command', key: 'k' }]]));
  const terms: any = {
    inputs: 'i',
    scope: 's',
    limits: config.limits,
    performers,
    invocation,
    depends_on: [],
    manifest_missing: false,
    publishes: built.objective !== 'local_change',
    waived_findings: [],
  };
  let serial = 0;
  const commit = () => String(++serial).padStart(40, '0');
  const seen = {
    passedAt: new Map<string, string>(),
    cleanAt: '',
    reviewedAt: '',
    ciAt: '',
    securityAsked: false,
    auditedAt: '',
  };

  function agentEnding(state: FeatureState, stage: string, head: string) {
    if (chance(4)) return { kind: 'rate_limited', until: null };
    if (chance(2)) return { kind: 'halted', halt: { reason: 'agent_failed' } };
    const reviews = stage.endsWith('review') && stage !== 'issue_review';
    const report: any = {
      status: stageEntry(stage).completes[0],
      revision: state.execution.revision,
      digest: '',
      security_required: chance(5),
      security_audit_ran: chance(85),
      checks: chance(5) ? { bindings: [bindCommand(`check ${serial}`)], commands: 'c' } : null,
      questions: chance(2) ? 'q' : null,
      plan_change: chance(10) ? 'p' : null,
      findings:
        reviews && chance(35)
          ? [{ hash: chance(50) ? 'same' : commit(), severity: 'high', blocks: true, words: 'w' }]
          : [],
    };
    if (stage === 'plan')
      Object.assign(
        report,
        chance(20)
          ? { rejected: 'r' }
          : { admitted: { artifact: 'p', version: 1, slices: chance(30) ? 3 : 1, claims: [] } },
      );
    seen.securityAsked ||= report.security_required;
    if (reviews && !report.questions) seen.reviewedAt = head;
    if (reviews && !report.questions && report.security_audit_ran) seen.auditedAt = head;
    return { kind: 'reported', report };
  }

  function verified({ execution, head_sha, terms }: FeatureState) {
    const results = activeChecks(execution).map(({ id }) => {
      const passes = chance(90);
      seen.passedAt.set(id, passes ? head_sha : '');
      return {
        id,
        head_sha,
        result: passes ? 'pass' : 'fail',
        evidence: [{ exit_code: passes ? 0 : 1, executed: 1 }],
        cause: '',
        attempts: [],
      };
    });
    const some = () => Number(chance(10));
    const work = {
      planning_gap: some(),
      implementation_gap: some(),
      verification_gap: some(),
      findings: some(),
      failed_checks: results.filter(({ result }) => result === 'fail').length,
    };
    const blocked = Object.values(work).some(Boolean) || chance(5);
    seen.cleanAt = blocked ? '' : head_sha;
    const rollup = { verified_count: some(), total_obligations: 1, verdicts: {} };
    const audit = {
      artifact: 'a',
      inputs: terms.inputs,
      head_sha,
      conclusion: blocked ? 'not_verified' : 'verified',
      blocked,
      rollup,
      work,
      fingerprint: chance(20) ? 'same' : commit(),
    };
    return { type: 'verified', audit, results, sensitive: chance(5) ? 'a path' : null };
  }

  function outcomeOf(step: any, state: FeatureState): any {
    if (step.kind === 'finish') return { type: 'finished', halt: step.halt };
    if (step.kind === 'wait')
      return step.for === 'time'
        ? { type: 'timer_fired', at: step.until }
        : { type: 'turn_granted', for: step.for, onto: chance(20) ? [{ feature_id: 'g', head_sha: commit() }] : [] };
    if (chance(1)) return { type: 'step_failed', halt: { reason: 'error' } };
    if (step.kind === 'verify') return verified(state);
    if (step.kind === 'sync')
      return {
        type: 'synced',
        base_sha: commit(),
        head_sha: commit(),
        conflicts: chance(30) ? { paths: 'p', findings: 'f' } : null,
      };
    if (step.kind === 'publish')
      return {
        type: 'published',
        publication: { key: publicationKey(state), head_sha: state.head_sha, number: 1, url: '' },
      };
    if (step.kind === 'ci') {
      const result = chance(60)
        ? 'passed'
        : chance(50)
          ? 'failed'
          : chance(40)
            ? 'moved'
            : chance(50)
              ? 'conflicting'
              : 'unverified';
      if (result === 'passed') seen.ciAt = state.head_sha;
      return { type: 'ci_ended', result, findings: 'f', head_sha: commit(), base_tip: commit(), detail: 'd' };
    }
    const head_sha = stageEntry(step.stage).workspace === 'workspace_write' && chance(90) ? commit() : state.head_sha;
    return { type: 'agent_ended', head_sha, usage: NO_USAGE, ending: agentEnding(state, step.stage, head_sha) };
  }

  const origin = {
    feature_id: 'f',
    cycle_id: '1',
    spec_path: 's',
    branch: 'b',
    base_ref: 'main',
    base_sha: commit(),
    head_sha: commit(),
  };
  let state = evolve(null, { type: 'started', ...origin, terms, execution: built, at: 0 });
  const record = (event: any) => (state = evolve(state, { at: state.now, ...event }));
  function resume() {
    if (state.questions) record({ type: 'answered', answer: 'a' });
    const { plan } = reconcileExecutionPlan(state.execution, built, {
      authorizedCommands: activeChecks(state.execution).map(({ command }) => command),
    });
    const renewed = {
      ...state.terms,
      ...(chance(20) && { inputs: commit(), scope: chance(50) ? commit() : state.terms.scope }),
    };
    record({
      type: 'resumed',
      terms: renewed,
      execution: plan,
      head_sha: chance(20) ? commit() : state.head_sha,
      behind: chance(10) ? [{ feature_id: null, head_sha: commit() }] : [],
    });
  }

  for (let steps = 0, resumes = 0; steps < MOST_STEPS; steps++) {
    const step = decide(state);
    if (step.kind === 'done') {
      if (resumes++ >= 2 || !chance(50)) return { state, seen };
      resume();
      continue;
    }
    if ('attempt_id' in step) record({ type: 'step_started', step });
    const given = state;
    if (chance(2)) record({ type: 'signed_off', terms: { ...state.terms, inputs: commit() } });
    if (chance(1)) record({ type: 'stop_requested' });
    if (chance(2)) resume();
    else record(outcomeOf(step, given));
  }
  throw new Error(`The cycle took more than ${MOST_STEPS} steps.`);
}

test('every cycle ends, and never ready with a required stage or check unmet (surety EXE-19, VER-06)', () => {
  const outcomes = new Set<string>();
  const dice = fc.infiniteStream(fc.noBias(fc.nat(99)), { noHistory: true });
  const property = fc.property(
    fc.constantFrom(...INVOCATIONS),
    fc.constantFrom('strict', 'parallel'),
    dice,
    (invocation, ci, rolls) => {
      const { state, seen } = simulate(invocation, ci, rolls);
      const { execution, head_sha: head } = state;
      const { outcome, stop_reason } = summarise(state);
      outcomes.add(stop_reason ?? outcome);
      expect(parseExecutionPlan(execution).decisions).toEqual([]);
      if (outcome !== 'ready') return;

      expect(execution.stages.filter((stage) => stage.selected && stage.state !== 'completed')).toEqual([]);
      for (const { id } of activeChecks(execution)) expect(seen.passedAt.get(id)).toBe(head);
      expect(seen.cleanAt).toBe(head);
      expect(state.slice).toBe((state.plan?.slices ?? 1) - 1);
      expect(state.review.ledger.filter(({ status }) => status !== 'resolved')).toEqual([]);
      if (execution.objective === 'merge_ready') expect(seen.ciAt).toBe(head);
      if (execution.objective === 'local_change') return;
      expect(seen.reviewedAt).toBe(head);
      if (seen.securityAsked) expect(seen.auditedAt).toBe(head);
    },
  );
  fc.assert(property, { seed: 2027, numRuns: 800, endOnFailure: true });
  expect([...outcomes]).toEqual(
    expect.arrayContaining(['ready', 'no_progress', 'round_limit', 'check_failed', 'open_findings', 'ci_unverified']),
  );
});
