import { type Answer, answer } from '../../core/answer.ts';
import { readHistory } from '../../store/history.ts';
import { type JournalEntry, readJournal } from '../../store/journal.ts';
import { type Revision, readRevisions } from '../../store/revisions.ts';
import { featureIdFrom } from '../known-features.ts';
import { enter, type Place } from './place.ts';

export interface FeatureHistory {
  feature_id: string;
  revisions: Omit<Revision, 'payload'>[];
  journal: JournalEntry[];
}

/** A feature's execution plan revisions, and the journal of its stages. */
export async function history(options: Place & { feature: string }): Promise<Answer<FeatureHistory>> {
  const { repo, cwd } = await enter(options);
  const feature_id = featureIdFrom(repo, cwd, options.feature);
  const found = await readHistory(repo.root, (database) => ({
    revisions: readRevisions(database, feature_id).map(({ payload: _, ...revision }) => revision),
    journal: readJournal(database, feature_id),
  }));
  return answer({ feature_id, revisions: [], journal: [], ...found });
}
