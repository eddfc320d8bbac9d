import { type Answer, answer } from '../../core/answer.ts';
import { groupBy, unique } from '../../core/collections.ts';
import { readHistory } from '../../store/history.ts';
import { type JournalEntry, readJournal } from '../../store/journal.ts';
import { enter, type Place } from './place.ts';

export interface Stats {
  features: number;
  /** Audits made in runs. */
  rounds: number;
  /** Gaps that audits sent back to an agent, counted once a round. */
  gaps_caught: number;
  stages: { stage: string; executor: string; runs: number; duration_ms: number; tokens: number; cost_usd: number }[];
}

/** Rounds, gaps caught, time and cost, over every run in this repository. */
export async function stats(options: Place = {}): Promise<Answer<Stats>> {
  const { repo } = await enter(options);
  const journal = (await readHistory(repo.root, (database) => readJournal(database))) ?? [];
  const ended = journal.filter(({ kind }) => kind === 'stage_end' || kind === 'failure');
  const sum = (entries: JournalEntry[], key: 'gaps' | 'duration_ms' | 'tokens' | 'cost_usd') =>
    entries.reduce((total, entry) => total + (entry[key] ?? 0), 0);
  const groups = groupBy(ended, ({ role, executor }) => `${role} ${executor ?? 'surety'}`);
  return answer({
    features: unique(journal.map(({ feature_id }) => feature_id)).length,
    rounds: ended.filter(({ gaps }) => gaps !== null).length,
    gaps_caught: sum(ended, 'gaps'),
    stages: [...groups].map(([key, entries]) => {
      const [stage = '', executor = ''] = key.split(' ');
      return {
        stage,
        executor,
        runs: entries.length,
        duration_ms: sum(entries, 'duration_ms'),
        tokens: sum(entries, 'tokens'),
        cost_usd: sum(entries, 'cost_usd'),
      };
    }),
  });
}
