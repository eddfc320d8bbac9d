import { projectSecrets } from '../../checks/project-secrets.ts';
import type { Config } from '../../core/config/config.ts';
import { SuretyError } from '../../core/errors.ts';
import { redact } from '../../core/redact.ts';
import type { GitHub } from '../../github/client.ts';
import { ownLogin } from '../../github/pulls.ts';

/** The accounts whose comments count, the token's own first. */
export async function trustedAuthors(github: GitHub, { trusted_authors }: Config): Promise<string[]> {
  return [await ownLogin(github), ...trusted_authors.map((name) => name.replace(/^@/, '').toLowerCase())];
}

/** Masks secrets in every string of a value. This comes before any escaping or cutting, which would disguise them. */
export function withoutSecrets<Value>(value: Value, { token }: GitHub, root: string, config: Config): Value {
  const secrets = [token, ...projectSecrets(root, config)];
  return JSON.parse(JSON.stringify(value), (_, each) => (typeof each === 'string' ? redact(each, secrets) : each));
}

export const pullClosed = (url: string, featureId: string): SuretyError =>
  new SuretyError('PULL_REQUEST_CLOSED', `The pull request ${url} is no longer open.`, {
    next: `Reopen it or, to start afresh, run \`surety clean ${featureId}\`.`,
  });
