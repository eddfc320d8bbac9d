import { dirname } from 'node:path';
import type { Change } from '../core/change.ts';
import { unique } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import { resolveSignOffs } from '../core/sign-offs/resolve.ts';
import type { Waiver } from '../core/sign-offs/sign-offs.ts';
import { compareObligations } from '../core/spec/compare.ts';
import type { SpecFile } from '../core/spec/limits.ts';
import { featureIdOf, isInRepository, locateSpecs } from '../core/spec/locate.ts';
import { isEnforceable, labelOf, type Manifest, type Obligation } from '../core/spec/manifest.ts';
import { proposeIfReadable } from '../core/spec/propose.ts';
import { abridge } from '../core/words.ts';
import { readFilesAt } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';
import { type Inputs, promoted } from './inputs.ts';
import type { Spec } from './specs.ts';

export interface BaseSpec {
  paths: string[];
  obligations: Obligation[];
  /** When the change edits the spec: the obligations that were enforceable before, under today's ids. */
  enforced: string[];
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
  const texts = await readFilesAt(repo, base, paths);
  const files = paths.flatMap((path, index) => (texts[index] ? { path, text: texts[index] } : []));
  if (files.length === inputs.files.length && files.every(({ text }, index) => text === inputs.files[index]?.text)) {
    return { paths, obligations: inputs.manifest.obligations, enforced: [], findings: [] };
  }
  const before = manifestOf(inputs, files);
  if (!before?.obligations.length) return { paths, obligations: [], enforced: [], findings: [] };

  const edits = compareObligations(before.obligations, manifestOf(inputs, inputs.files)?.obligations ?? []);
  const successors = new Map(edits.reworded.map(({ before: was, after: now }) => [was.obligation_id, now]));
  const enforced = before.obligations
    .filter((obligation) => isEnforceable(before, obligation))
    .map((obligation) => (successors.get(obligation.obligation_id) ?? obligation).obligation_id);
  const { waivers } = resolveSignOffs(inputs.signOffs, before);
  return { paths, obligations: before.obligations, enforced, findings: editFindings(edits, waivers) };
}

/** Files that the change deletes from this feature, wherever the feature then lay. */
function deletedParts({ feature_id }: Spec, changes: Change[]): string[] {
  const moved = new Set(changes.map(({ renamedFrom }) => renamedFrom));
  return changes
    .filter(({ path, status }) => status === 'deleted' && !moved.has(path) && /\.md$/i.test(path))
    .map(({ path }) => path)
    .filter((path) => featureIdOf(path, '') === feature_id && locateSpecs(dirname(path), [path]).length > 0);
}

/** A spec that cannot be read is no error here, since the change may be what mends it. */
function manifestOf(inputs: Inputs, files: SpecFile[]): Manifest | null {
  const bootstrapManifest = proposeIfReadable(inputs.feature_id, files);
  return bootstrapManifest && promoted(bootstrapManifest, inputs);
}

function editFindings(
  { removed, reworded }: ReturnType<typeof compareObligations>,
  waivers: ReadonlyMap<string, Waiver>,
): Finding[] {
  const cuts = removed.filter(({ generation_confidence }) => generation_confidence !== 'low');
  return [
    ...cuts.map((cut) => cutFinding(cut, waivers.get(cut.obligation_id))),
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

/** A person who has let an obligation go has no quarrel with its being cut. */
function cutFinding(cut: Obligation, waiver: Waiver | undefined): Finding {
  const about = { code: 'OBLIGATION_CUT', obligation_id: cut.obligation_id, subject: labelOf(cut) };
  const message = `The change cuts ${labelOf(cut)} from the spec: "${abridge(cut.title, 120)}"`;
  return waiver
    ? { ...about, severity: 'reservation', message: `${message} Waived: ${waiver.reason}` }
    : { ...about, severity: 'blocking', message, next_step: 'Restore it, or have a person waive this finding.' };
}
