import { labelOf, type Manifest, type Obligation } from '../../core/spec/manifest.ts';
import { abridge, count, inWords, shellWord } from '../../core/words.ts';
import { findingLines, firstOf, page, placeOf, table } from './layout.ts';

export function manifestText(
  manifest: Manifest & { spec_path: string; added: Obligation[]; removed: Obligation[] },
): string {
  const { feature_id, obligations, verification_basis, findings, added, removed } = manifest;
  const spec = shellWord(manifest.spec_path);
  const standing = verification_basis ? `enforceable (${inWords(verification_basis)})` : 'cannot enforce yet';
  const rows = obligations.map((obligation) => [
    obligation.source_id ?? '',
    obligation.obligation_id,
    abridge(obligation.title, 80) + (obligation.advisory ? ' (advisory)' : ''),
    placeOf(obligation.generated_from),
  ]);
  const edits = (sign: string, some: Obligation[]) =>
    firstOf(some, 25, (each) => [`  ${sign} ${labelOf(each)}  ${abridge(each.title, 80)}`]);
  const promoted = verification_basis && !obligations.some(({ advisory }) => advisory);
  const next = promoted
    ? [
        `Next: surety run ${spec}    to have an agent build it`,
        `      surety audit ${spec}  to judge work that is done`,
      ]
    : [
        `Next: surety manifest ${spec} --accept     if these are its requirements`,
        `      surety manifest ${spec} --inventory  to edit them and paste them into the spec`,
      ];
  return page(
    `${feature_id}  ${count(obligations.length, 'obligation')}  ${standing}`,
    table(rows, '  '),
    added.length + removed.length > 0 && ['  The spec has changed:', ...edits('+', added), ...edits('-', removed)],
    firstOf(findings, 50, findingLines),
    obligations.length > 0 && next,
  );
}
