import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_FILE, type Config } from '../../core/config/config.ts';
import { SuretyError } from '../../core/errors.ts';
import type { Repository } from '../../git/repository.ts';
import { readOrigin } from '../../store/origin.ts';
import { issueAt } from '../code-host/issue-name.ts';
import { readConfig } from '../rules.ts';
import { findSpec, readIssueSpec, specGone } from '../specs.ts';
import { type Launch, prepareLaunch } from './launch.ts';

/** Nothing shows or ends this wait for a rate limit, so it is short. */
const ISSUE_PAUSE_MS = 10_000;

export function requireConfig(repo: Repository): Config {
  const config = readConfig(repo);
  if (config) return config;
  throw new SuretyError('CONFIG_NOT_FOUND', `There is no ${CONFIG_FILE} in ${repo.root}.`, { next: 'surety init' });
}

/** A feature that has been run, read afresh from the user's checkout or its issue, with the settings that its run was given. */
export async function relaunch(repo: Repository, featureId: string, config = requireConfig(repo)): Promise<Launch> {
  const origin = readOrigin(repo.root, featureId);
  if (!origin?.run) {
    throw new SuretyError('FEATURE_NOT_RUN', `Surety has no record of a run of ${featureId}.`, {
      next: `surety run ${origin?.spec_path ?? '<spec>'}`,
    });
  }
  const issue = issueAt(origin.spec_path);
  if (!issue && !existsSync(join(repo.root, origin.spec_path))) throw specGone(featureId, origin.spec_path);
  const spec = issue
    ? await readIssueSpec(repo, issue, { pauseMs: ISSUE_PAUSE_MS })
    : findSpec(repo, repo.root, origin.spec_path);
  return prepareLaunch(repo, { spec, config, invocation: origin.run.invocation, baseRef: origin.run.base_ref });
}
