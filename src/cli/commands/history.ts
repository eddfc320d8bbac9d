import { count, duration, shortSha } from '../../core/words.ts';
import { page, table } from '../../report/text/layout.ts';
import type { FeatureHistory } from '../../runtime/operations/history.ts';
import { command, type Json } from '../command.ts';
import { printAnswer } from '../output.ts';

const timeOf = (epochMs: number) => new Date(epochMs).toISOString().slice(0, 19).replace('T', ' ');

function historyText({ feature_id, revisions, journal }: FeatureHistory): string {
  const plans = revisions.map((each) => [
    timeOf(each.occurred_at),
    each.plan_id,
    String(each.revision),
    each.digest.slice(0, 12),
    shortSha(each.head_sha ?? ''),
    [each.provenance, each.stop_reason].filter(Boolean).join(': '),
  ]);
  const stages = journal
    .filter(({ duration_ms }) => duration_ms !== null)
    .map((each) => [
      timeOf(each.occurred_at),
      each.role ?? '',
      each.status ?? '',
      duration(each.duration_ms ?? 0),
      each.reason ?? '',
    ]);
  return page(
    `${feature_id}  ${count(revisions.length, 'revision')} of the execution plan`,
    plans.length > 0 && table([['UTC', 'Plan', 'Revision', 'Digest', 'Head', 'Provenance'], ...plans], '  '),
    stages.length > 0 && table([['UTC', 'Stage', 'Ended', 'Time', 'Why it ran'], ...stages], '  '),
  );
}

export const historyCommand = command('history', "list the revisions of a feature's execution plan, and its stages")
  .argument('<id>', 'a feature')
  .action(async (feature: string, { json }: Json) => {
    const { history } = await import('../../runtime/operations/history.ts');
    printAnswer(await history({ feature }), json, historyText);
  });
