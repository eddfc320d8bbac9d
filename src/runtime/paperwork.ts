import { dirname } from 'node:path';
import type { Change } from '../core/change.ts';
import { CONFIG_FILE } from '../core/config/config.ts';
import type { Plan } from '../core/plan/plan.ts';
import { isPlanFor } from '../core/plan/read-plan.ts';
import {
  approachPathsOf,
  sharesItsFolder,
  sidecarManifestPathOf,
  sidecarPlanPathOf,
  signOffsPathOf,
} from '../core/spec/locate.ts';
import { readFilesAt } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';
import type { Inputs } from './inputs.ts';

/** The files that set the rules for a spec. */
export const ruleFilesOf = ({ location, configPath }: Inputs): string[] => [
  CONFIG_FILE,
  ...(configPath ? [configPath] : []),
  ...location.files,
  signOffsPathOf(location),
  sidecarManifestPathOf(location),
];

/** A test for the spec and what goes with it. Changing those is no work on the feature, and no stray change either. */
export function paperworkOf(inputs: Inputs, plan: Plan | null, formerFiles: string[]): (path: string) => boolean {
  const { location, signOffs } = inputs;
  const rules = new Set([...ruleFilesOf(inputs), ...formerFiles, sidecarPlanPathOf(location)]);
  const approach = approachPathsOf(location);
  const folder = dirname(approach[0] ?? '');
  // A feature's own folder also holds research notes and checklists. Elsewhere a Markdown file may be a deliverable.
  const ownsFolder = !sharesItsFolder(location) && /(^|\/)(specs?|changes|features)\/./.test(folder);
  const isNote = (path: string) =>
    approach.includes(path) || (ownsFolder && path.startsWith(`${folder}/`) && /\.md$/i.test(path));
  const deliverables = new Set([
    ...(plan?.plan_trace ?? []).flatMap(({ planned_paths }) => planned_paths),
    ...Object.values(signOffs.links).flat(),
  ]);
  return (path) => rules.has(path) || (isNote(path) && !deliverables.has(path));
}

/** New files that hold a plan for this feature, as one given to `plan submit` or `--plan` does. No plan lists itself. */
export async function planFilesIn(repo: Repository, head: string, changes: Change[], plan: Plan): Promise<Set<string>> {
  const paths = changes.flatMap(({ path, status }) => (status === 'added' && path.endsWith('.json') ? path : []));
  const texts = await readFilesAt(repo, head, paths);
  return new Set(paths.filter((_, index) => isPlanFor(plan.feature_id, texts[index] ?? '')));
}
