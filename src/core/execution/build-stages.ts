import { type AgentStage, type Executor, STAGE_IDS, type StageId } from './catalog.ts';
import { objectiveExcludes } from './profiles.ts';
import type { ConditionalObligation, Decision, Stage } from './schema.ts';
import type { Settings } from './settings.ts';

export interface StageFacts {
  executors: Partial<Record<AgentStage, Executor>>;
  manifestVerified: boolean;
}

const CONDITIONS: Record<StageId, string> = {
  issue_review: 'the spec has no verified manifest',
  plan: 'always',
  implement: 'always',
  qa: 'the audit finds obligations that lack only tests',
  verify: 'after each change of the head commit',
  review: 'the objective includes a review',
  security: 'the change touches a sensitive path, or an agent or a person asks for it',
  resolve: 'a review requests changes, or a check fails after one',
  rereview: 'the code changes after a review',
};

const DEPENDENCIES: Record<StageId, StageId[]> = {
  issue_review: [],
  plan: ['issue_review'],
  implement: ['issue_review', 'plan'],
  qa: ['implement'],
  verify: ['implement'],
  review: ['implement', 'verify'],
  security: ['review'],
  resolve: ['review'],
  rereview: ['verify', 'review'],
};

const SIGNALS: Partial<Record<StageId, Decision['awaits']>> = {
  security: 'diff',
  resolve: 'review_outcome',
  rereview: 'post_review_changes',
};

const UNSELECTED = { obligation: 'optional', selected: false, state: 'not_selected' } as const;

export function buildStages(settings: Settings, facts: StageFacts): Stage[] {
  const executors: Partial<Record<StageId, Executor>> = facts.executors;
  const stages = STAGE_IDS.map((id): Stage => {
    const { policy, source, layer } = settings.stages[id];
    const { reason, resolution, ...selection } = select(id, settings, facts);
    const host = hostOf(id, settings.start.from);
    return {
      stage_id: id,
      ...selection,
      condition: CONDITIONS[id],
      reason,
      provenance: layer,
      executor: executors[id === 'security' && host ? host : id] ?? null,
      depends_on: [],
      conclusion: null,
      policy,
      policy_source: source,
      resolution,
      embedded_in: host,
    };
  });
  return withDependencies(stages);
}

/** A dependency on a stage that will not run is dropped. */
export function withDependencies(stages: Stage[]): Stage[] {
  const selected = new Set(stages.filter((stage) => stage.selected).map(({ stage_id }) => stage_id));
  return stages.map((stage) => ({
    ...stage,
    depends_on: DEPENDENCIES[stage.stage_id].filter((id) => selected.has(id)),
  }));
}

export function buildDecisions(stages: Stage[]): Decision[] {
  return stages.flatMap(({ stage_id: subject, resolution, policy, condition, provenance }) => {
    const awaits = SIGNALS[subject];
    const required = policy === 'required' || subject === 'rereview';
    return awaits && resolution === 'pending' ? [{ subject, awaits, required, condition, provenance }] : [];
  });
}

export function buildObligations({ objective, signals }: Settings): ConditionalObligation[] {
  if (objective.value === 'local_change') return [];
  const open = { source: `objective ${objective.value}`, state: 'pending', reason: '' } as const;
  const declared =
    signals.security_sensitive && ({ state: 'applies', reason: 'the change was declared sensitive' } as const);
  return [
    { obligation_id: 'security_policy', subject: 'security', condition: CONDITIONS.security, ...open, ...declared },
    { obligation_id: 'rereview_after_changes', subject: 'rereview', condition: CONDITIONS.rereview, ...open },
  ];
}

type Selection = Pick<Stage, 'obligation' | 'selected' | 'state' | 'resolution' | 'reason'>;

function select(id: StageId, settings: Settings, { manifestVerified }: StageFacts): Selection {
  const { policy, source } = settings.stages[id];
  const { from } = settings.start;
  const omit = (resolution: Stage['resolution'], reason: string): Selection => ({ ...UNSELECTED, resolution, reason });
  const run = (reason: string, required = policy === 'required'): Selection => ({
    obligation: required ? 'required' : 'optional',
    selected: true,
    state: 'planned',
    resolution: 'resolved',
    reason,
  });

  if (policy === 'disabled') return omit('disabled', `disabled by ${source}`);
  if (objectiveExcludes(settings.objective.value, id))
    return omit('not_applicable', 'objective local_change has no review');
  if (id === from) return run('the run starts here', true);
  if (isSkipped(id, from)) return omit('not_applicable', `the run starts later, at ${from}`);
  if (id === 'rereview' && from === 'resolve')
    return run('it is the only review of a run that starts at resolve', true);
  if (id === 'resolve' || id === 'rereview') return omit('pending', `runs if ${CONDITIONS[id]}`);
  if (policy !== 'auto') return run(`${policy} by ${source}`);
  if (id === 'security') return omit('pending', `runs if ${CONDITIONS[id]}`);
  if (id === 'qa') return omit('resolved', `runs only if ${CONDITIONS[id]}`);
  if (id !== 'issue_review') return run('nothing disables it');
  return manifestVerified ? omit('resolved', 'the manifest is verified') : run(CONDITIONS[id]);
}

/** A later start skips agents' work, never the evidence: verification and security still apply. */
const isSkipped = (id: StageId, from: StageId | null): boolean =>
  from !== null && id !== 'verify' && id !== 'security' && STAGE_IDS.indexOf(id) < STAGE_IDS.indexOf(from);

function hostOf(id: StageId, from: StageId | null): StageId | null {
  if (id === 'security') return isSkipped('review', from) ? 'rereview' : 'review';
  if (id !== 'verify') return null;
  if (from === 'resolve') return from;
  return isSkipped('implement', from) ? null : 'implement';
}
