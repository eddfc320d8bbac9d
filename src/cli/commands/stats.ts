import { count, duration } from '../../core/words.ts';
import { page, table } from '../../report/text/layout.ts';
import type { Stats } from '../../runtime/operations/stats.ts';
import { command, type Json } from '../command.ts';
import { printAnswer } from '../output.ts';

function statsText({ features, rounds, gaps_caught, stages }: Stats): string {
  const rows = stages.map((each) => [
    each.stage,
    each.executor,
    String(each.runs),
    duration(each.duration_ms),
    String(each.tokens),
    `$${each.cost_usd.toFixed(2)}`,
  ]);
  return page(
    `${count(features, 'feature')}, ${count(rounds, 'round')}, ${count(gaps_caught, 'gap')} caught`,
    rows.length > 0 && table([['Stage', 'Executor', 'Runs', 'Time', 'Tokens', 'Cost'], ...rows], '  '),
  );
}

export const statsCommand = command('stats', 'show rounds, gaps caught, time and cost, by stage and executor').action(
  async ({ json }: Json) => {
    const { stats } = await import('../../runtime/operations/stats.ts');
    printAnswer(await stats(), json, statsText);
  },
);
