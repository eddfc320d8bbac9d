import * as z from 'zod';
import { messageOf } from '../errors.ts';
import { conform } from './conform.ts';
import { ContractError, refuseAny } from './contract-error.ts';
import { checkStructure } from './rules.ts';
import { CONTRACT_VERSION, Envelope, ExecutionPlan, StageV1 } from './schema.ts';
import { verificationFaults } from './verification-rules.ts';

export const ContractVersion = z.literal([1, 2, CONTRACT_VERSION], 'unsupported contract version; expected 1, 2 or 3');

const Versioned = z.looseObject({ contract_version: ContractVersion });
const KEYS_OF_LATER_VERSIONS = {
  1: ['decisions', 'obligations', 'controls', 'verification'],
  2: ['verification'],
  3: [],
};
const STRING_OR_FRACTION = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d+[.eE][\d.eE+-]*)/g;

/** Reads a plan of any supported version, as a value or as JSON text, into version 3. It checks the document alone. */
export function parseExecutionPlan(json: unknown): ExecutionPlan {
  if (typeof json !== 'string') return read(json);
  const text = json.replace(/^\uFEFF/, '');
  const plan = read(parseJson(text));
  // JSON.parse turns 1.0 into 1. Read again with a true fraction in its place, which no integer field accepts.
  const unrounded = text.replace(STRING_OR_FRACTION, (token, fraction) => (fraction ? '0.5' : token));
  if (unrounded === text) return plan;
  try {
    read(parseJson(unrounded));
  } catch (error) {
    const faults = messageOf(error).replaceAll(', received 0.5', '').split('\n');
    throw new ContractError(faults, { next: 'Write integers without a fraction or an exponent: 1, not 1.0.' });
  }
  return plan;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new ContractError(`The execution plan is not JSON: ${messageOf(error)}`);
  }
}

/** Version 1 has no way to say that something is still open. */
export function pendingFaults({ decisions, obligations }: ExecutionPlan): string[] {
  const open = obligations.filter(({ state }) => state === 'pending');
  return [
    ...decisions.map(({ subject }) => `Version 1 cannot hold the pending decision on "${subject}".`),
    ...open.map(({ obligation_id }) => `Version 1 cannot hold the pending conditional obligation "${obligation_id}".`),
  ];
}

function read(value: unknown): ExecutionPlan {
  const document = conform(Versioned, value);
  const version = document.contract_version;
  const tooNew = KEYS_OF_LATER_VERSIONS[version].filter((key) => document[key] !== undefined);
  refuseAny(tooNew.map((key) => `A version ${version} plan may not have "${key}".`));
  if (version === 1) conform(z.object({ stages: z.array(StageV1) }), document);

  const upgraded = conform(ExecutionPlan, { ...document, contract_version: CONTRACT_VERSION });
  const plan = version === 1 ? openEnvelope(upgraded) : upgraded;
  checkStructure(plan);
  if (version === 1) refuseAny(pendingFaults(plan));
  if (plan.verification) refuseAny(verificationFaults(plan.verification));
  return plan;
}

function openEnvelope(plan: ExecutionPlan): ExecutionPlan {
  const { contract_v2 = {}, ...effective_policy } = plan.effective_policy;
  const { stages, controls, obligations } = conform(Envelope, contract_v2, 'plan.effective_policy.contract_v2');
  const strangers = Object.keys(stages).filter((id) => !plan.stages.some(({ stage_id }) => stage_id === id));
  refuseAny(strangers.map((id) => `contract_v2 describes the stage "${id}", which is not in the plan.`));
  return {
    ...plan,
    effective_policy,
    stages: plan.stages.map((stage) => ({ ...stage, ...stages[stage.stage_id] })),
    obligations,
    controls,
  };
}
