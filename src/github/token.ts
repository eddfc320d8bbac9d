import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { SuretyError } from '../core/errors.ts';
import { isCloud } from './address.ts';

const CLOUD_VARIABLES = ['GH_TOKEN', 'GITHUB_TOKEN'];
const SERVER_VARIABLES = ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];
const GH_TIMEOUT_MS = 20_000;

export async function findToken(host: string, env: NodeJS.ProcessEnv = process.env): Promise<string> {
  const token =
    variablesFor(host, env)
      .map((name) => env[name]?.trim())
      .find(Boolean) ?? (await askGh(host, env));
  // `fetch` would refuse anything else with a message that quotes it.
  if (/^[!-~]+$/.test(token)) return token;
  const variable = isCloud(host) || env.GITHUB_API_URL ? 'GH_TOKEN' : `GH_HOST=${host} and GH_ENTERPRISE_TOKEN`;
  throw new SuretyError('GITHUB_TOKEN_MISSING', `Surety has no usable token for GitHub at ${host}.`, {
    next: `Set ${variable}, or run \`gh auth login --hostname ${host}\`.`,
  });
}

/** The variables that are meant for this host, by the rules of `gh` and of Actions. */
function variablesFor(host: string, env: NodeJS.ProcessEnv): string[] {
  if (isCloud(host)) return CLOUD_VARIABLES;
  const forAnotherServer = env.GH_HOST && env.GH_HOST.toLowerCase() !== host;
  return [...(forAnotherServer ? [] : SERVER_VARIABLES), ...(env.GITHUB_API_URL ? CLOUD_VARIABLES : [])];
}

/** The stored login alone: `gh` would otherwise hand back a variable that was just passed over. */
async function askGh(host: string, env: NodeJS.ProcessEnv): Promise<string> {
  const unset = Object.fromEntries([...CLOUD_VARIABLES, ...SERVER_VARIABLES].map((name) => [name, undefined]));
  const options = { env: { ...env, ...unset }, timeout: GH_TIMEOUT_MS };
  return promisify(execFile)('gh', ['auth', 'token', '--hostname', host], options).then(
    ({ stdout }) => stdout.trim(),
    () => '',
  );
}
