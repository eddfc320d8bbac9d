import { join } from 'node:path';
import type { FeatureState } from '../../core/cycle/state.ts';
import type { Plan } from '../../core/plan/plan.ts';
import type { SpecFile } from '../../core/spec/limits.ts';
import type { Repository } from '../../git/repository.ts';
import type { Artifacts } from '../../store/feature-folder.ts';
import type { Inputs } from '../inputs.ts';
import type { Watch } from '../judge.ts';

/** All that a step may use besides the state: a clone of the repository, and the feature's artifacts. */
export interface StepContext extends Watch {
  repo: Repository;
  artifacts: Artifacts;
  /** For what should stay on the screen, where `onProgress` is replaced by the next line. */
  onNotice?: (message: string) => void;
}

/** What a run read from the user's checkout when it started or was resumed. */
export interface RunInputs extends Inputs {
  /** The author's own plan, design and task list. */
  approach: SpecFile[];
  /** The text of each file that sets the rules; null where there is no such file. */
  ruleTexts: Record<string, string | null>;
}

export const inputsOf = (state: FeatureState, { artifacts }: StepContext): RunInputs =>
  artifacts.get(state.terms.inputs);

export const planOf = (state: FeatureState, { artifacts }: StepContext): Plan | null =>
  state.plan && artifacts.get<Plan>(state.plan.artifact);

export const worktreeOf = (repo: Repository, featureId: string): string => join(repo.stateDir, 'worktrees', featureId);

/** Holds the running agent's process id, and the files of each attempt. */
export const scratchOf = (repo: Repository, featureId: string): string => join(repo.stateDir, 'attempts', featureId);

export const pidFileOf = (repo: Repository, featureId: string): string => join(scratchOf(repo, featureId), 'agent.pid');
