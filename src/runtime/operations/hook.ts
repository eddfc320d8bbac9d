import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import packageFile from '../../../package.json' with { type: 'json' };
import { type Answer, answer } from '../../core/answer.ts';
import { policyOf } from '../../core/config/config.ts';
import { shellWord } from '../../core/words.ts';
import { currentHead, findBase } from '../../git/base.ts';
import { askGit } from '../../git/git.ts';
import type { Repository } from '../../git/repository.ts';
import { takeInFromCheckout } from '../checkout-intake.ts';
import { SETTINGS_FILE, setStopHook } from '../hook/settings.ts';
import { packageRoot } from '../package-root.ts';
import { findSpec } from '../specs.ts';
import { enter, type Place } from './place.ts';

export interface HookChange {
  /** Claude Code's settings file. */
  path: string;
  changed: boolean;
}

export interface InstalledHook extends HookChange {
  feature_id: string;
  /** The policy lets gaps block. If not, only a failed check sends the agent back. */
  enforces: boolean;
}

/** Has Claude Code audit this spec whenever it tries to finish, in place of any spec installed before. */
export async function installHook(options: Place & { spec: string; base?: string }): Promise<Answer<InstalledHook>> {
  const { repo, cwd } = await enter(options);
  const { inputs } = await takeInFromCheckout(repo, findSpec(repo, cwd, options.spec));
  const { feature_id, location, config, manifest } = inputs;
  // A base that cannot be found is better refused now than at every stop.
  await findBase(repo, await currentHead(repo), options.base);

  const base = options.base === undefined ? [] : [`--base=${options.base}`];
  const program = join(packageRoot(), packageFile.bin.surety);
  const argv = [process.execPath, program, 'hook', 'run', ...base, '--', location.path];
  // To Claude Code the exit status 2 means "keep working", which a failure of Surety's must never say.
  const changed = setStopHook(repo.root, `${argv.map(shellWord).join(' ')} || exit 1`);
  await keepOutOfCommits(repo);
  const enforces = policyOf(config).mode === 'enforce' && manifest.artifact_type === 'verified';
  return answer({ feature_id, path: SETTINGS_FILE, changed, enforces });
}

export async function uninstallHook(options: Place = {}): Promise<Answer<HookChange>> {
  const { repo } = await enter(options);
  return answer({ path: SETTINGS_FILE, changed: setStopHook(repo.root, null) });
}

/** An audit would otherwise find the settings file to be a change that no plan names. */
async function keepOutOfCommits({ root, commonDir }: Repository): Promise<void> {
  if ((await askGit(root, ['check-ignore', '--no-index', SETTINGS_FILE])) !== null) return;
  mkdirSync(join(commonDir, 'info'), { recursive: true });
  appendFileSync(join(commonDir, 'info', 'exclude'), `\n/${SETTINGS_FILE}\n`);
}
