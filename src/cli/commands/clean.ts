import { count, shortSha } from '../../core/words.ts';
import { page, table } from '../../report/text/layout.ts';
import type { Cleaning } from '../../runtime/operations/clean.ts';
import { command, type Json } from '../command.ts';
import { printAnswer } from '../output.ts';

export const cleanCommand = command('clean', "remove merged features' worktrees and branches, and idle checkouts")
  .argument('[ids...]', 'features; the default is all of them')
  .option('--force', 'also discard unmerged and uncommitted work, so that the feature can be run afresh')
  .action(async (features: string[], { json, force }: Json & { force?: boolean }) => {
    const { clean } = await import('../../runtime/operations/clean.ts');
    const result = await clean({ features, force });
    printAnswer(result, json, (data) => cleaningText(data, result.error?.suggested_next_actions ?? []));
  });

function cleaningText({ removed, kept, checkouts }: Cleaning, next: string[]): string {
  const rows = [
    ...removed.map(({ feature_id, tip, merged }) => [
      `✓ ${feature_id}`,
      merged ? 'removed' : 'discarded',
      !merged && tip ? `Its branch was at ${shortSha(tip)}.` : '',
    ]),
    ...kept.map(({ feature_id, reason }) => [`· ${feature_id}`, 'kept', reason]),
  ];
  return page(
    `Removed ${count(removed.length, 'feature')} and ${count(checkouts.length, 'check checkout')}.`,
    table(rows, '  '),
    next.map((action, index) => `${index === 0 ? 'Next' : 'Or'}: ${action}`),
  );
}
