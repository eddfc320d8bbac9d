import { describe, expect, test } from 'vitest';
import { parseExecutionPlan } from '../../src/core/execution/parse.ts';
import {
  check,
  control,
  criteria,
  decision,
  document,
  HEAD,
  obligation,
  omitted,
  pending,
  refusal,
  stage,
} from './support.ts';

const stages = (...list: object[]) => ({ stages: list });
const controls = (...list: object[]) => ({ controls: list });
const envelope = (contract_v2: unknown) => ({ contract_version: 1, effective_policy: { contract_v2 } });
const checks = (...list: object[]) => ({ verification: { criteria, checks: list } });
const result = (fields: object) => ({
  verification: {
    criteria,
    checks: [check()],
    results: [{ id: 'unit', head_sha: HEAD, result: 'pass', evidence: [{ exit_code: 0, executed: 1 }], ...fields }],
  },
});
const evidence = (fields: object) => result({ evidence: [{ exit_code: 0, executed: 1, ...fields }] });
const obliged = (subject: object) => ({ stages: [subject], obligations: [obligation('security')] });
const disabled = { policy: 'disabled', resolution: 'disabled' };

const REFUSED: [string, object, RegExp][] = [
  ...[0, 4, '1', null, true, undefined].map((contract_version): [string, object, RegExp] => [
    `P2 the version ${JSON.stringify(contract_version)}`,
    { contract_version },
    /unsupported contract version/,
  ]),
  ['P4 a revision in quotes', { revision: '1' }, /plan\.revision/],
  ['P4 a numeric plan id', { plan_id: 5 }, /plan\.plan_id/],
  ['P4 a list as head', { head_sha: [] }, /plan\.head_sha/],
  ['P4 a word as a boolean', stages(stage('implement', { selected: 'no' })), /stages\[0\]\.selected/],
  ['P4 null for a free-form object', { metadata: null }, /plan\.metadata/],
  ['P4 a list for a free-form object', { effective_policy: [] }, /plan\.effective_policy/],
  ['P4 null for a list', { decisions: null }, /plan\.decisions/],
  ['P4 an unknown key on a stage', stages(stage('implement', { role: 'x' })), /"role"/],
  ['P5 revision 0', { revision: 0 }, /plan\.revision/],
  ['P5 an omission with no reason', stages(omitted('review', { reason: ' \n' })), /reason: expected text/],
  ['P6 controls in version 1', { contract_version: 1, controls: [] }, /may not have "controls"/],
  ['P6 decisions in version 1', { contract_version: 1, decisions: [] }, /may not have "decisions"/],
  [
    'P6 a stage policy in version 1',
    { contract_version: 1, ...stages(stage('implement', { policy: null })) },
    /"policy"/,
  ],
  ['P6 verification in version 2', { contract_version: 2, verification: null }, /may not have "verification"/],
  ['P9 an incomplete control in the envelope', envelope({ controls: [{ control_id: 'ci' }] }), /contract_v2\.controls/],
  ['P9 an incomplete obligation in the envelope', envelope({ obligations: [{}] }), /contract_v2\.obligations/],
  ['P9 an absent stage in the envelope', envelope({ stages: { review: {} } }), /"review", which is not in the plan/],
  ['P9 an unknown stage in the envelope', envelope({ stages: { deploy: {} } }), /deploy/],
  ['P9 an envelope that overwrites a stage', envelope({ stages: { implement: { selected: false } } }), /"selected"/],
  ['P9 an unknown key in the envelope', envelope({ decisions: [] }), /"decisions"/],
  ['P9 a null envelope', envelope(null), /contract_v2/],
  [
    'P9 a pending obligation in the envelope',
    envelope({ obligations: [obligation('implement', 'pending')] }),
    /cannot hold/,
  ],
  ['S1 an unknown stage', stages(stage('deploy')), /stage_id.*"deploy"/],
  ['S2 a repeated stage', stages(stage('review'), stage('review')), /"review" appears more than once/],
  ['S3 an unknown executor', stages(stage('review', { executor: 'cursor' })), /executor.*"cursor"/],
  ['S4 an omitted required stage', stages(omitted('review', { obligation: 'required' })), /required but not selected/],
  ['S5 selected but not_selected', stages(stage('review', { state: 'not_selected' })), /has the state not_selected/],
  ['S5 unselected but running', stages(omitted('review', { state: 'running' })), /has the state running/],
  ['S6 an early conclusion', stages(stage('review', { conclusion: 'APPROVED' })), /has not completed/],
  ['S7 an unknown dependency', stages(stage('review', { depends_on: ['deploy'] })), /depends_on\[0\]/],
  [
    'S8 a repeated dependency',
    stages(stage('qa'), stage('review', { depends_on: ['qa', 'qa'] })),
    /repeats a dependency/,
  ],
  ['S8 a dependency on itself', stages(stage('review', { depends_on: ['review'] })), /depends on itself/],
  ['S8 an absent dependency', stages(stage('review', { depends_on: ['qa'] })), /"qa", which is not in the plan/],
  [
    'S9 an unselected dependency',
    stages(omitted('qa', disabled), stage('review', { depends_on: ['qa'] })),
    /is selected but depends/,
  ],
  [
    'S10 a pending stage behind an omitted one',
    { ...stages(omitted('review'), pending('resolve', { depends_on: ['review'] })), decisions: [decision('resolve')] },
    /depends on the omitted "review"/,
  ],
  [
    'S11 a cycle, even among omitted stages',
    stages(omitted('qa', { depends_on: ['review'] }), omitted('review', { depends_on: ['qa'] })),
    /cycle among: qa, review/,
  ],
  [
    'S12 a selected stage that is not resolved',
    stages(stage('qa', { resolution: 'not_applicable' })),
    /its resolution is/,
  ],
  ['S13 disabled by no policy', stages(omitted('qa', { resolution: 'disabled' })), /policy null but the resolution/],
  ['S13 a disabled policy that is resolved', stages(omitted('qa', { policy: 'disabled' })), /policy disabled but/],
  ['S14 a source for no policy', stages(stage('qa', { policy_source: 'x' })), /but no policy/],
  ['S15 embedded in itself', stages(stage('verify', { embedded_in: 'verify' })), /embedded in itself/],
  ['S15 embedded in an absent stage', stages(stage('verify', { embedded_in: 'qa' })), /embedded in "qa"/],
  ['C1 an unknown control', controls(control('ci_gate')), /control_id/],
  ['C2 a repeated control', controls(control('ci'), control('ci')), /"ci" appears more than once/],
  ['C3 a disabled control', controls(control('ci', { resolution: 'disabled' })), /resolution/],
  [
    'C4 an inapplicable control that is wanted',
    controls(control('ci', { resolution: 'not_applicable' })),
    /not applicable but/,
  ],
  ['C5 an automatic merge', controls(control('merge', { automatic: true })), /a merge never is/],
  ['C6 an unknown timing', controls(control('ci', { timing: 'lazy' })), /timing/],
  ['C6 a timing on merge', controls(control('merge', { timing: 'strict' })), /only ci/],
  ['C7 a source for no timing', controls(control('ci', { timing_source: 'x' })), /but no timing/],
  ['D1 a pending stage with no decision', stages(pending('security')), /has no decision/],
  ['D1 a pending control with no decision', controls(control('ci', { resolution: 'pending' })), /has no decision/],
  ['D2 a decision on what is settled', { decisions: [decision('implement')] }, /is not pending/],
  ['D3 a decision on nothing', { decisions: [decision('security')] }, /not in the plan/],
  ['D3 two decisions', { ...stages(pending('qa')), decisions: [decision('qa'), decision('qa')] }, /more than once/],
  ['D4 an unknown signal', { ...stages(pending('qa')), decisions: [decision('qa', { awaits: 'luck' })] }, /awaits/],
  ['O1 an obligation on nothing', { obligations: [obligation('security', 'pending')] }, /not in the plan/],
  ['O2 a repeated obligation', { obligations: [obligation('implement'), obligation('implement')] }, /more than once/],
  [
    'O3 obliged but not applicable',
    obliged(omitted('security', { resolution: 'not_applicable' })),
    /which is not_applicable/,
  ],
  ['O4 obliged but disabled', obliged(omitted('security', disabled)), /which is disabled/],
  ['O5 obliged but omitted', obliged(omitted('security')), /which is omitted/],
  ['O6 obliged but optional', { ...controls(control('ci')), obligations: [obligation('ci')] }, /which is not required/],
  ['V4 an optional check with a criterion', checks(check({ required: false })), /is not required/],
  ['V5 an unknown criterion', checks(check({ criteria: ['AC-2'] })), /unknown criterion "AC-2"/],
  ['V6 a repeated criterion', checks(check({ criteria: ['AC-1', 'AC-1'] })), /"AC-1" appears more than once/],
  ['V6 a repeated check', checks(check(), check()), /"unit" appears more than once/],
  ['V7 an unknown level', checks(check({ level: 'vibes' })), /level/],
  ['V8 a check with no command', checks(check({ command: undefined })), /command/],
  ['V9 a result of no check', result({ id: 'other' }), /unknown check/],
  ['V10 a short commit id', result({ head_sha: 'abc1234' }), /full commit id/],
  ['V11 a pass on no commit', result({ head_sha: null }), /names no commit/],
  ['V12 unverified with no cause', result({ result: 'unverified', cause: ' ' }), /has no cause/],
  ['V13 a pass with no evidence', result({ evidence: [] }), /has no evidence/],
  ['V14 a boolean exit code', evidence({ exit_code: false }), /exit_code/],
  ['V15 no count', evidence({ executed: undefined }), /executed/],
  ['V15 a negative count', evidence({ executed: -1 }), /executed/],
  ['V15 a malformed fingerprint', evidence({ output_sha256: 'F'.repeat(64) }), /output_sha256/],
  ['V16 a pass that exited 1', evidence({ exit_code: 1 }), /contradicts/],
  ['V16 a fail that exited 0', result({ result: 'fail' }), /contradicts/],
  ['V17 evidence of another command', evidence({ command: 'true' }), /another command/],
  ['V18 evidence that is no list', result({ evidence: {} }), /evidence/],
  ['V18 attempts that are not objects', result({ attempts: ['once'] }), /attempts\[0\]/],
  ['V18 a null cause', result({ cause: null }), /cause/],
  ['V22 evaluable with no items', { verification: { criteria: { ...criteria, items: [] } } }, /evaluable have 0/],
  ['V22 not evaluable with items', { verification: { criteria: { ...criteria, status: 'not_evaluable' } } }, /have 1/],
];

const ACCEPTED: [string, object][] = [
  ['no stages', stages()],
  [
    'an obligation that applies to a pending stage',
    { ...obliged(pending('security')), decisions: [decision('security')] },
  ],
  ['automatic CI', controls(control('ci', { automatic: true }))],
  [
    'a disabled policy on a stage that does not apply',
    stages(omitted('qa', { policy: 'disabled', resolution: 'not_applicable' })),
  ],
  ['any conclusion', stages(stage('review', { state: 'completed', conclusion: 'FINE' }))],
  [
    'a pass with an unknown count, on an upper-case commit',
    result({ head_sha: 'A'.repeat(40), evidence: [{ exit_code: 0, executed: null }] }),
  ],
  ['a fail by signal', result({ result: 'fail', evidence: [{ exit_code: -9, executed: 0 }] })],
  ['unverified on no commit', result({ result: 'unverified', head_sha: null, cause: 'blocked', evidence: [{}] })],
];

describe('reading a plan', () => {
  test.each(REFUSED)('refuses %s (surety EXE-05, EXE-06, EXE-07)', (_, fields, message) => {
    expect(refusal(() => parseExecutionPlan(document(fields))).message).toMatch(message);
  });

  test.each(ACCEPTED)('accepts %s', (_, fields) => {
    expect(parseExecutionPlan(document(fields))).toMatchObject(fields);
  });

  test.each([[null], [undefined], [3], [[]], ['{'], ['"text"']])('refuses %j, which is no plan', (value) => {
    expect(refusal(() => parseExecutionPlan(value)).exitStatus).toBe(2);
  });
});
