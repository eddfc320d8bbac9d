import { SuretyError } from '../../core/errors.ts';
import { shellWord } from '../../core/words.ts';
import type { Database } from '../../process/sqlite.ts';
import { openHistory } from '../../store/history.ts';
import { dropLease, takeLeases } from '../../store/leases.ts';

/** Keeps every driver off a feature while `work` runs. Refuses a feature that has one. */
export async function whileLeased<T>(root: string, featureId: string, work: (database: Database) => Promise<T>) {
  const database = openHistory(root);
  try {
    const holder = takeLeases(database, [featureId]).get(featureId);
    if (holder) {
      throw new SuretyError('FEATURE_BUSY', `Another Surety process (${holder.pid}) is working on ${featureId}.`, {
        next: `Wait for it, or run \`surety stop ${shellWord(featureId)}\`.`,
        blocked: true,
        retryable: true,
      });
    }
    return await work(database).finally(() => dropLease(database, featureId));
  } finally {
    database.close();
  }
}
