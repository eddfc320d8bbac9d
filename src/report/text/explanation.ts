import type { AuditEntry } from '../../core/coverage/audit.ts';
import type { ExplainedEntry, Explanation } from '../../core/coverage/explanation.ts';
import { RunName } from '../../core/proof/evidence.ts';
import { labelOf } from '../../core/spec/manifest.ts';
import { abridge, inWords, shellWord, shortSha } from '../../core/words.ts';
import { countsLine } from '../counts.ts';
import { RUN_MEANINGS } from '../runs.ts';
import { needsAttention } from '../verdicts.ts';
import { findingLines, indented, page, placeOf, table } from './layout.ts';

export function explanationText(explanation: Explanation, inDetail: boolean): string {
  const { feature_id, conclusion, rollup, head_sha, entries, findings } = explanation;
  const headline = `${feature_id}  ${inWords(conclusion)}  ${countsLine(rollup)}  at ${shortSha(head_sha)}`;
  if (inDetail) return page(headline, ...entries.flatMap(detailBlocks), findings.flatMap(findingLines));

  const rows = entries.map((entry) => [
    markOf(entry),
    labelOf(entry),
    entry.verdict,
    abridge(entry.title, 70),
    entry.reason ?? '',
  ]);
  const first = entries.find(needsAttention) ?? entries[0];
  const next = first && `Next: surety explain ${shellWord(feature_id)} ${shellWord(labelOf(first))}`;
  return page(headline, table(rows, '  '), findings.flatMap(findingLines), next);
}

function markOf({ verdict, status }: AuditEntry): string {
  if (verdict === 'open') return '✗';
  if (verdict === 'unconfirmed') return '?';
  return status === 'verified' ? '✓' : '·';
}

const legendOf = (runs: RunName[]): string[] =>
  table(
    [
      ...runs.map((run) => [inWords(run), RUN_MEANINGS[run]]),
      ['objected', "the test's own assertion failed, which a crash does not show"],
    ],
    '    ',
  );

function detailBlocks(entry: ExplainedEntry): string[][] {
  const runs = RunName.options.filter((run) => entry.tests.some((test) => test.runs[run]));
  const tests = entry.tests.map((test) => [
    abridge(test.name, 80),
    ...runs.map((run) => test.runs[run] ?? '-'),
    test.file ?? '',
  ]);
  const built = entry.implementation_evidence.planned_paths_touched ? 'changed' : 'not changed';
  const facts = [
    ['Id', entry.obligation_id],
    ['Kind', entry.kind],
    ['Files', entry.planned_paths.length > 0 ? `${entry.planned_paths.join(', ')} (${built})` : 'none'],
    ['Planned tests', entry.planned_test_paths.join(', ')],
    ['Proof', entry.proof ?? ''],
    ['Uncited scenarios', entry.uncited_scenarios.join('; ')],
    ['Waived', entry.waiver ? [entry.waiver.by, entry.waiver.at].filter(Boolean).join(', ') : ''],
    ['Why', entry.reason ?? ''],
    ['To close it', entry.next_step ?? ''],
  ];
  return [
    [
      `  ${markOf(entry)} ${labelOf(entry)}  ${entry.verdict}  ${placeOf(entry.source)}`,
      ...indented([entry.title, entry.notes].filter(Boolean).join('\n'), 4),
    ],
    table(
      facts.filter(([, value]) => value),
      '    ',
    ),
    tests.length > 0 ? table([['Test', ...runs.map(inWords), ''], ...tests], '    ') : [],
    runs.length > 1 ? legendOf(runs) : [],
  ];
}
