import { type Answer, answer } from '../../core/answer.ts';
import { type Explanation, explainAudit } from '../../core/coverage/explanation.ts';
import { SuretyError } from '../../core/errors.ts';
import { lastAudit, lastManifest } from '../feature-files.ts';
import { featureIdFrom } from '../known-features.ts';
import { enter, type Place } from './place.ts';

export interface ExplainOptions extends Place {
  /** A feature's id, or its spec. */
  feature: string;
  obligation?: string;
}

/** What the last audit of a feature says about each obligation, or about one. */
export async function explain(options: ExplainOptions): Promise<Answer<Explanation>> {
  const { repo, cwd } = await enter(options);
  const id = featureIdFrom(repo, cwd, options.feature);
  const audit = lastAudit(repo.root, id);
  if (!audit) {
    throw new SuretyError('NO_AUDIT', `${id} has not been audited yet.`, {
      next: [`surety status ${id}`, `surety audit ${id}`],
    });
  }
  return answer(explainAudit(audit, lastManifest(repo.root, id), options.obligation));
}
