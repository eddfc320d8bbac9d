import { redact } from '../core/redact.ts';

const SECRET_NAME =
  /(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|APIKEY)S?(_|$)|(^|_)(KEYS?|PASS|PAT|AUTH|COOKIE|DSN|WEBHOOK)(_|$)|_PWD$/i;

export const isSecret = (name: string, value: string): boolean => SECRET_NAME.test(name) || redact(value) !== value;

/** What `redact` must mask: the values of secret-looking variables, and of those that `named` lists. */
export function secretValues(env: NodeJS.ProcessEnv = process.env, named: readonly string[] = []): string[] {
  return Object.entries(env)
    .filter(([name]) => named.includes(name) || (SECRET_NAME.test(name) && !name.startsWith('GIT_CONFIG_KEY_')))
    .flatMap(([, value = '']) => value.split(/\r?\n/));
}
