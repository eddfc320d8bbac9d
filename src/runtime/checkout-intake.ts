import { parseConfig } from '../core/config/config.ts';
import type { Repository } from '../git/repository.ts';
import { refuseTakenId } from './feature-files.ts';
import { type Intake, takeIn } from './inputs.ts';
import { readConfig, rulesFromCheckout } from './rules.ts';
import type { Spec } from './specs.ts';

/** A spec under the rules of the user's own checkout, or under the defaults when it has no config. */
export function takeInFromCheckout(repo: Repository, spec: Spec, only?: string[]): Promise<Intake> {
  refuseTakenId(repo.root, spec);
  return takeIn(repo, spec, rulesFromCheckout(repo, spec, readConfig(repo) ?? parseConfig('')), only);
}
