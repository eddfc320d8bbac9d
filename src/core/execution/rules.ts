import { refuseAny } from './contract-error.ts';
import type { Control, ExecutionPlan, Stage } from './schema.ts';

type Stages = ReadonlyMap<string, Stage>;

/** Refuses a plan whose stages, controls, decisions and obligations contradict each other. Cheap: no schema runs. */
export function checkStructure(plan: ExecutionPlan): void {
  refuseAny(structuralFaults(plan));
}

export function* repeats(kind: string, ids: readonly string[]): Generator<string> {
  const seen = new Set<string>();
  for (const id of ids) {
    if (seen.has(id)) yield `${kind} "${id}" appears more than once.`;
    seen.add(id);
  }
}

const mayRun = (stage: Stage): boolean => stage.selected || stage.resolution === 'pending';

function* structuralFaults(plan: ExecutionPlan): Generator<string> {
  const stages: Stages = new Map(plan.stages.map((stage) => [stage.stage_id, stage]));
  const subjects = new Map<string, Stage | Control>(stages);
  for (const control of plan.controls) subjects.set(control.control_id, control);

  const stageIds = plan.stages.map(({ stage_id }) => stage_id);
  const controlIds = plan.controls.map(({ control_id }) => control_id);
  yield* repeats('Stage', stageIds);
  yield* repeats('Control', controlIds);
  for (const stage of plan.stages) {
    for (const fault of stageFaults(stage, stages)) yield `Stage "${stage.stage_id}" ${fault}.`;
  }
  yield* cycleFaults(stages);
  for (const control of plan.controls) {
    for (const fault of controlFaults(control)) yield `Control "${control.control_id}" ${fault}.`;
  }
  yield* decisionFaults(plan, subjects);
  yield* obligationFaults(plan, subjects);
}

function* stageFaults(stage: Stage, stages: Stages): Generator<string> {
  const { selected, state, policy, resolution, embedded_in: host } = stage;
  if (stage.obligation === 'required' && !selected) yield 'is required but not selected';
  if (selected === (state === 'not_selected')) yield `is ${selected ? '' : 'not '}selected but has the state ${state}`;
  if (stage.conclusion !== null && state !== 'completed') yield 'has a conclusion but has not completed';
  if (selected && resolution !== 'resolved') yield `is selected but its resolution is ${resolution}`;
  if (resolution !== 'not_applicable' && (resolution === 'disabled') !== (policy === 'disabled')) {
    yield `has the policy ${policy} but the resolution ${resolution}`;
  }
  if (stage.policy_source !== null && policy === null) yield 'has a policy_source but no policy';
  if (host === stage.stage_id) yield 'is embedded in itself';
  if (host !== null && !stages.has(host)) yield `is embedded in "${host}", which is not in the plan`;

  if (new Set(stage.depends_on).size < stage.depends_on.length) yield 'repeats a dependency';
  for (const id of stage.depends_on) {
    const dependency = stages.get(id);
    if (id === stage.stage_id) yield 'depends on itself';
    else if (!dependency) yield `depends on "${id}", which is not in the plan`;
    else if (selected && !dependency.selected) yield `is selected but depends on "${id}", which is not`;
    else if (resolution === 'pending' && !mayRun(dependency)) yield `is pending but depends on the omitted "${id}"`;
  }
}

/** Peels off stages that wait for nothing. Whatever remains waits on a cycle. */
function* cycleFaults(stages: Stages): Generator<string> {
  const waiting = new Map(stages);
  for (let before = -1; before !== waiting.size; ) {
    before = waiting.size;
    for (const [id, stage] of waiting) {
      if (!stage.depends_on.some((dependency) => waiting.has(dependency))) waiting.delete(id);
    }
  }
  if (waiting.size > 0) yield `Dependencies form a cycle among: ${[...waiting.keys()].join(', ')}.`;
}

function* controlFaults(control: Control): Generator<string> {
  if (control.resolution === 'not_applicable' && control.requirement !== 'not_required') {
    yield `is not applicable but ${control.requirement}`;
  }
  if (control.timing_source !== null && control.timing === null) yield 'has a timing_source but no timing';
  if (control.control_id !== 'merge') return;
  if (control.automatic) yield 'is automatic, and a merge never is';
  if (control.timing !== null) yield 'has a timing, which only ci can have';
}

function* decisionFaults(plan: ExecutionPlan, subjects: Map<string, Stage | Control>): Generator<string> {
  const undecided = plan.decisions.map(({ subject }) => subject);
  yield* repeats('The decision on', undecided);
  for (const id of undecided) {
    const subject = subjects.get(id);
    if (subject?.resolution === 'pending') continue;
    yield `A decision awaits "${id}", which is not ${subject ? 'pending' : 'in the plan'}.`;
  }
  for (const [id, { resolution }] of subjects) {
    if (resolution === 'pending' && !undecided.includes(id)) yield `"${id}" is pending but has no decision.`;
  }
}

function* obligationFaults(plan: ExecutionPlan, subjects: Map<string, Stage | Control>): Generator<string> {
  yield* repeats(
    'Conditional obligation',
    plan.obligations.map(({ obligation_id }) => obligation_id),
  );
  for (const obligation of plan.obligations) {
    const subject = subjects.get(obligation.subject);
    const name = `Conditional obligation "${obligation.obligation_id}"`;
    if (!subject) yield `${name} names "${obligation.subject}", which is not in the plan.`;
    else if (obligation.state !== 'applies') continue;
    else if ('control_id' in subject) {
      if (subject.requirement !== 'required')
        yield `${name} applies to "${subject.control_id}", which is not required.`;
    } else if (!mayRun(subject)) {
      const standing = subject.resolution === 'resolved' ? 'omitted' : subject.resolution;
      yield `${name} applies to "${subject.stage_id}", which is ${standing}.`;
    }
  }
}

/** The next revision. A change that breaks a rule is refused. */
export function revise(plan: ExecutionPlan, changes: Partial<ExecutionPlan>): ExecutionPlan {
  const next = { ...plan, ...changes, revision: plan.revision + 1 };
  checkStructure(next);
  return next;
}
