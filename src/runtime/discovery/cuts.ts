import type { Finding } from '../../core/finding.ts';
import { compareObligations } from '../../core/spec/compare.ts';
import { labelOf } from '../../core/spec/manifest.ts';
import { abridge } from '../../core/words.ts';
import type { Spec } from '../specs.ts';
import { obligationsOf, type Search, specsAt } from './candidate.ts';
import { changedFileFinder, specsAmong } from './catalog.ts';

export interface CutSpec {
  /** As the base has it. */
  spec: Spec;
  findings: Finding[];
}

/** What the change cuts from specs besides the audited ones, so that deleting a spec is no way out of its audit. */
export async function cutsElsewhere(search: Search, paths: string[], audited: Spec[]): Promise<CutSpec[]> {
  const { repo, base, head, changes } = search;
  const pathsThatWere = (wanted: string) => changes.filter(({ status }) => status === wanted).map(({ path }) => path);
  const added = new Set(pathsThatWere('added'));
  const moves = new Map(changes.map(({ path, renamedFrom }) => [renamedFrom, path]));
  const moved = (path: string) => moves.get(path) ?? path;
  const auditedFiles = new Set(audited.flatMap(({ location }) => location.files));
  const edited = specsAmong([...paths.filter((path) => !added.has(path)), ...pathsThatWere('deleted')])
    .filter(changedFileFinder(changes))
    .filter(({ files }) => !files.some((path) => auditedFiles.has(moved(path))));
  if (edited.length === 0) return [];

  const [before, after] = await Promise.all([
    specsAt(repo, base, edited),
    specsAt(
      repo,
      head,
      edited.map(({ path, files }) => ({ path, files: files.map(moved) })),
    ),
  ]);
  // It moved to an audited spec, or an audited OpenSpec change asks for its removal.
  const stillJudged = new Set(audited.flatMap(obligationsOf).map(({ title }) => title));
  return before.flatMap((spec, index) => {
    const findings = compareObligations(obligationsOf(spec), after[index] ? obligationsOf(after[index]) : [])
      .removed.filter(({ generation_confidence, title }) => generation_confidence !== 'low' && !stillJudged.has(title))
      .map(
        (cut): Finding => ({
          code: 'OBLIGATION_CUT',
          severity: 'blocking',
          message: `The change cuts ${labelOf(cut)} from ${cut.generated_from.path}: "${abridge(cut.title, 120)}"`,
          obligation_id: cut.obligation_id,
          path: cut.generated_from.path,
          next_step: 'Restore it, or cut it in a change that touches only specs.',
        }),
      );
    return findings.length > 0 ? [{ spec, findings }] : [];
  });
}
