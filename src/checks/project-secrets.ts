import type { Config } from '../core/config/config.ts';
import { filesToCopy, secretsIn } from './checkout/copy.ts';
import { secretValues } from './secrets.ts';

/** Every value that an agent or a person could quote and that must not be kept: from the environment, and from `copy`. */
export function projectSecrets(root: string, { env, checks, copy }: Config): string[] {
  const named = [...env, ...Object.values(checks).flatMap((check) => check.env)];
  return [...secretValues(process.env, named), ...secretsIn(filesToCopy(root, copy))];
}
