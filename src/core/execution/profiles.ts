import type { StageId } from './catalog.ts';
import type { Objective, ProfileName, StagePolicy } from './choices.ts';
import type { Control } from './schema.ts';

interface Profile {
  intent: string;
  objective: Objective;
  /** A stage that is not named is `auto`. */
  stages: Partial<Record<StageId, StagePolicy>>;
}

const STANDARD = { plan: 'required', implement: 'required', verify: 'required', review: 'required' } as const;

export const PROFILES: Record<ProfileName, Profile> = {
  prototype: {
    intent: 'Builds and verifies a change on this machine, with no review',
    objective: 'local_change',
    stages: { ...STANDARD, review: 'disabled' },
  },
  standard: { intent: 'Builds, verifies and reviews a change', objective: 'verified_change', stages: STANDARD },
  full: {
    intent: 'As standard, and always reviews the spec and audits security',
    objective: 'verified_change',
    stages: { ...STANDARD, issue_review: 'required', security: 'required' },
  },
  hotfix: {
    intent: 'As standard, and needs a test that fails on the base and passes at head',
    objective: 'verified_change',
    stages: STANDARD,
  },
  custom: { intent: 'As standard, but its stages may be lowered', objective: 'verified_change', stages: STANDARD },
};

interface Requirements {
  /** Null leaves it to the stage's policy. */
  verification: true | null;
  review: boolean;
  ci: Control['requirement'];
  merge: Control['requirement'];
  publication: 'none' | 'change_request';
}

export const OBJECTIVES: Record<Objective, Requirements> = {
  local_change: { verification: null, review: false, ci: 'not_required', merge: 'not_required', publication: 'none' },
  verified_change: {
    verification: true,
    review: true,
    ci: 'optional',
    merge: 'not_required',
    publication: 'change_request',
  },
  merge_ready: { verification: true, review: true, ci: 'required', merge: 'required', publication: 'change_request' },
};

const REVIEW_SIDE: readonly StageId[] = ['review', 'security', 'resolve', 'rereview'];

export const objectiveExcludes = (objective: string, id: StageId): boolean =>
  objective === 'local_change' && REVIEW_SIDE.includes(id);

export const objectiveNeeds = (objective: string, id: StageId): boolean =>
  id === 'implement' ||
  ((id === 'verify' || id === 'review') && ['verified_change', 'merge_ready'].includes(objective));

/** Whether the profile holds the stage at `required`. `custom` only starts there, and an unknown profile holds nothing. */
export const profileNeeds = (profile: string, id: StageId): boolean =>
  profile !== 'custom' &&
  Object.hasOwn(PROFILES, profile) &&
  PROFILES[profile as ProfileName].stages[id] === 'required';
