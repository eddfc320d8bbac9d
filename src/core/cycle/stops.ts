/** Why a cycle can end short of `ready`, and what a person does about it. `{id}` is the feature. */
export const STOPS = {
  no_progress: ['The last round changed no evidence.', 'surety explain {id}'],
  round_limit: ['Too many rounds made no progress.', 'surety explain {id}'],
  check_failed: ['A required check still fails.', 'surety logs {id}'],
  verification_unverified: ['Something that the execution plan requires was not shown.', 'surety explain {id}'],
  plan_rejected: ['The planner had three plans rejected.', 'surety resume {id}'],
  plan_approval: ['The plan waits for your approval.', 'surety resume {id}'],
  manifest_missing: ['The spec has no verified manifest, so it cannot be enforced yet.', 'surety manifest {id}'],
  sign_off_wanted: ['What is left needs a person.', 'surety explain {id}'],
  open_findings: ['The review has findings that are still open.', 'surety resume {id}'],
  finding_survived: ['A finding has survived two fixes.', 'surety logs {id}'],
  questions: ['The agent has questions.', 'surety answer {id} "…"'],
  budget: ['The budget is spent. Raise it under `limits` in surety.yaml to go on.', 'surety resume {id}'],
  rate_limited: ['The agent is rate limited for longer than `limits.pause_timeout`.', 'surety resume {id}'],
  agent_failed: ['The agent could not do its stage.', 'surety logs {id}'],
  workspace_violation: ['A read-only stage changed the tree. Its changes were discarded.', 'surety resume {id}'],
  stage_disabled: ['The execution plan rules out a stage that is needed.', 'surety resume {id}'],
  dependency_not_ready: ['A feature that this one depends on is not ready.', 'surety status'],
  ci_failed: ['CI still fails.', 'surety resume {id}'],
  ci_unverified: ['CI did not pass on the reviewed commit.', 'surety resume {id}'],
  stopped: ['It was stopped, and its work is kept.', 'surety resume {id}'],
  error: ['A step could not be done.', 'surety resume {id}'],
} satisfies Record<string, [message: string, next: string]>;

export type StopReason = keyof typeof STOPS;

export interface Halt {
  reason: StopReason;
  /** An artifact with a `StopDetail`. */
  detail?: string;
  /** The runtime's own words. Anything that an agent or a tool said belongs in the artifact. */
  note?: string;
}

export interface StopDetail {
  lines: string[];
  next?: string[];
}
