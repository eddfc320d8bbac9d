import { type Answer, answer } from '../../core/answer.ts';
import { readText } from '../../store/files.ts';
import { featureIdFrom } from '../known-features.ts';
import { logFiles, newestLog } from '../log-files.ts';
import { enter, type Place } from './place.ts';

export interface LogsOptions extends Place {
  feature: string;
  /** Every log, oldest first. The default is the newest alone. */
  all?: boolean;
}

export interface Logs {
  feature_id: string;
  logs: { path: string; text: string }[];
}

/** What agents and checks printed, capped and redacted as it was written. */
export async function logs(options: LogsOptions): Promise<Answer<Logs>> {
  const { repo, cwd } = await enter(options);
  const feature_id = featureIdFrom(repo, cwd, options.feature);
  const files = logFiles(repo.root, feature_id);
  const shown = options.all ? files : [newestLog(files) ?? []].flat();
  return answer({ feature_id, logs: shown.map(({ path }) => ({ path, text: readText(path) ?? '' })) });
}
