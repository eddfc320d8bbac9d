import { ContractError } from './contract-error.ts';

/** In the order of a plan. */
export const STAGE_IDS = [
  'issue_review',
  'plan',
  'implement',
  'qa',
  'verify',
  'review',
  'security',
  'resolve',
  'rereview',
] as const;
export type StageId = (typeof STAGE_IDS)[number];

/** The stages that are dispatched to an agent. The runtime verifies, and security is part of a review. */
export const AGENT_STAGES = ['issue_review', 'plan', 'implement', 'qa', 'review', 'resolve', 'rereview'] as const;
export type AgentStage = (typeof AGENT_STAGES)[number];

export const EXECUTORS = ['codex', 'claude', 'orca', 'command'] as const;
export type Executor = (typeof EXECUTORS)[number];

export type WorkspacePolicy = 'read_only' | 'workspace_write' | 'disposable';

export interface StageEntry {
  role: StageId;
  responsibility: string;
  outputContract: string;
  workspace: WorkspacePolicy;
  /** What the runtime may publish on the stage's behalf. An agent publishes nothing itself. */
  publishes: readonly ('comment' | 'create_pr' | 'push_branch')[];
  /** Its prompt, `prompts/<skill>.md`; null when the runtime does the work. */
  skill: string | null;
  /** The statuses with which an agent completes it. */
  completes: readonly string[];
}

const STAGES: { [Id in StageId]: StageEntry & { role: Id } } = {
  issue_review: {
    role: 'issue_review',
    responsibility: 'Judges whether the spec is clear enough to build',
    outputContract: 'ISSUE_REVIEW_RESULT',
    workspace: 'read_only',
    publishes: [],
    skill: 'issue_review',
    completes: ['READY'],
  },
  plan: {
    role: 'plan',
    responsibility: 'Traces each obligation to the files and tests that will meet it',
    outputContract: 'PLAN_RESULT',
    workspace: 'read_only',
    publishes: [],
    skill: 'plan',
    completes: ['PLANNED'],
  },
  implement: {
    role: 'implement',
    responsibility: 'Writes the planned code and its tests',
    outputContract: 'ORCHESTRATION_RESULT',
    workspace: 'workspace_write',
    publishes: ['comment', 'create_pr', 'push_branch'],
    skill: 'implement',
    completes: ['IMPLEMENTED'],
  },
  qa: {
    role: 'qa',
    responsibility: 'Writes the tests that unproven obligations lack',
    outputContract: 'ORCHESTRATION_RESULT',
    workspace: 'workspace_write',
    publishes: ['comment', 'push_branch'],
    skill: 'qa',
    completes: ['TESTED'],
  },
  verify: {
    role: 'verify',
    responsibility: 'Runs the checks and the audit on one commit',
    outputContract: 'VERIFICATION_RESULT',
    workspace: 'disposable',
    publishes: [],
    skill: null,
    completes: [],
  },
  review: {
    role: 'review',
    responsibility: 'Judges whether the code and its tests mean what the spec means',
    outputContract: 'ORCHESTRATION_RESULT',
    workspace: 'read_only',
    publishes: ['comment'],
    skill: 'review',
    completes: ['APPROVED', 'CHANGES_REQUESTED'],
  },
  security: {
    role: 'security',
    responsibility: 'Audits a sensitive change for vulnerabilities',
    outputContract: 'SECURITY_REVIEW_RESULT',
    workspace: 'read_only',
    publishes: [],
    skill: 'security',
    completes: [],
  },
  resolve: {
    role: 'resolve',
    responsibility: 'Fixes what a review or CI found',
    outputContract: 'ORCHESTRATION_RESULT',
    workspace: 'workspace_write',
    publishes: ['comment', 'push_branch'],
    skill: 'resolve',
    completes: ['RESOLVED', 'PARTIALLY_RESOLVED'],
  },
  rereview: {
    role: 'rereview',
    responsibility: 'Judges the changes made since the last review',
    outputContract: 'ORCHESTRATION_RESULT',
    workspace: 'read_only',
    publishes: ['comment'],
    skill: 'rereview',
    completes: ['APPROVED', 'CHANGES_REQUESTED'],
  },
};

export interface ControlEntry {
  responsibility: string;
  module: string;
  export: string;
}

export const RUNTIME_CONTROLS = {
  ci_gate: {
    responsibility: "Waits for the code host's checks on the head commit",
    module: 'src/runtime/steps/await-ci.ts',
    export: 'awaitCi',
  },
  security_gate: {
    responsibility: 'Decides from the changed paths whether a security audit is required',
    module: 'src/core/execution/security-gate.ts',
    export: 'securityGate',
  },
  worktree: {
    responsibility: 'Holds a stage to its workspace policy',
    module: 'src/runtime/steps/workspace.ts',
    export: 'enforceWorkspacePolicy',
  },
} satisfies Record<string, ControlEntry>;

export const isStageId = (id: string): id is StageId => Object.hasOwn(STAGES, id);
export const stageEntry = (id: string): StageEntry => lookUp<StageEntry>('stage', STAGES, id);
export const controlEntry = (id: string): ControlEntry => lookUp('control', RUNTIME_CONTROLS, id);

function lookUp<Entry>(kind: string, entries: Record<string, Entry>, id: string): Entry {
  if (Object.hasOwn(entries, id)) return entries[id] as Entry;
  throw new ContractError(`Unknown ${kind} "${id}".`, { next: `Use one of: ${Object.keys(entries).join(', ')}.` });
}

// The role views keep these five roles, however the catalog grows.
const ROLES = ['issue_review', 'implement', 'review', 'resolve', 'rereview'] as const;

const byRole = <Value>(view: (entry: StageEntry) => Value) =>
  Object.fromEntries(ROLES.map((role) => [role, view(STAGES[role])])) as Record<(typeof ROLES)[number], Value>;

export const ROLE_CONTRACTS = byRole(({ workspace, publishes }) => ({ workspace, publishes }));
export const SKILL_FOR_ROLE = byRole(({ skill }) => skill);
export const COMPLETES = byRole(({ completes }) => completes);
