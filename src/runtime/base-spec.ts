import { dirname } from 'node:path';
import type { Change } from '../core/change.ts';
import { unique } from '../core/collections.ts';
import { SuretyError } from '../core/errors.ts';
import type { Finding } from '../core/finding.ts';
import { compareObligations } from '../core/spec/compare.ts';
import type { SpecFile } from '../core/spec/limits.ts';
import { featureIdOf, locateSpecs } from '../core/spec/locate.ts';
import { labelOf, type Obligation } from '../core/spec/manifest.ts';
import { proposeManifest } from '../core/spec/propose.ts';
import { abridge } from '../core/words.ts';
import { readFiles } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';
import type { Inputs } from './inputs.ts';
import { isInRepository, type Spec } from './specs.ts';

export interface BaseSpec {
  paths: string[];
  obligations: Obligation[];
  /** What the difference between the base's spec and today's means. */
  findings: Finding[];
}

/** Where a path was before the change moved it. */
export function formerPaths(changes: Change[]): (path: string) => string {
  const sources = new Map(changes.map(({ path, renamedFrom }) => [path, renamedFrom]));
  return (path) => sources.get(path) ?? path;
}

/** The spec as the base commit has it. */
export async function readBaseSpec(
  repo: Repository,
  inputs: Inputs,
  base: string,
  changes: Change[],
): Promise<BaseSpec> {
  const own = inputs.location.files.filter(isInRepository).map(formerPaths(changes));
  const paths = unique([...own, ...deletedParts(inputs, changes)]);
  const texts = await readFiles(
    repo,
    paths.map((path) => ({ commit: base, path })),
  );
  const files = paths.flatMap((path, index) => (texts[index] ? { path, text: texts[index] } : []));
  if (files.length === inputs.files.length && files.every(({ text }, index) => text === inputs.files[index]?.text)) {
    return { paths, obligations: inputs.manifest.obligations, findings: [] };
  }
  const obligations = obligationsIn(inputs.feature_id, files);
  if (obligations.length === 0) return { paths, obligations, findings: [] };
  return { paths, obligations, findings: editFindings(obligations, obligationsIn(inputs.feature_id, inputs.files)) };
}

/** Files that the change deletes from this feature, wherever the feature then lay. */
function deletedParts({ feature_id }: Spec, changes: Change[]): string[] {
  const moved = new Set(changes.map(({ renamedFrom }) => renamedFrom));
  return changes
    .filter(({ path, status }) => status === 'deleted' && !moved.has(path) && /\.md$/i.test(path))
    .map(({ path }) => path)
    .filter((path) => featureIdOf(path, '') === feature_id && locateSpecs(dirname(path), [path]).length > 0);
}

function obligationsIn(featureId: string, files: SpecFile[]): Obligation[] {
  try {
    return files.length > 0 ? proposeManifest({ featureId, files }).bootstrapManifest.obligations : [];
  } catch (error) {
    // The change may be what mends it.
    if (error instanceof SuretyError) return [];
    throw error;
  }
}

function editFindings(before: Obligation[], after: Obligation[]): Finding[] {
  const { removed, reworded } = compareObligations(before, after);
  const cuts = removed.filter(({ generation_confidence }) => generation_confidence !== 'low');
  return [
    ...cuts.map(
      (cut): Finding => ({
        code: 'OBLIGATION_CUT',
        severity: 'blocking',
        message: `The change cuts ${labelOf(cut)} from the spec: "${abridge(cut.title, 120)}"`,
        obligation_id: cut.obligation_id,
        next_step: 'Restore it, or have a person waive this finding.',
      }),
    ),
    ...reworded.map(
      ({ before: was, after: now }): Finding => ({
        code: 'OBLIGATION_CHANGED',
        severity: 'note',
        message: `The change rewords ${labelOf(now)}. It was: "${abridge(was.title, 120)}"`,
        obligation_id: now.obligation_id,
        path: now.generated_from.path,
        line: now.generated_from.line,
      }),
    ),
  ];
}
