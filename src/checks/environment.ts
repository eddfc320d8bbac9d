import { delimiter } from 'node:path';
import { withoutGitLocation } from '../git/git.ts';
import { relocate } from './paths.ts';
import { isSecret } from './secrets.ts';

const WITHHELD = [
  // Accounts of agents and code hosts, and ways to borrow the user's.
  /^(ANTHROPIC|CLAUDE|OPENAI|CODEX|ORCA)_|^CLAUDECODE$|^(GIT|SSH)_ASKPASS$|^GIT_CONFIG_(COUNT|KEY_|VALUE_|PARAMETERS)/,
  // Files through which a step of GitHub Actions commands the later ones.
  /^GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)$|^ACTIONS_/,
  // Whatever started Surety: a runner that sees these takes itself for a worker, and npm for part of another project.
  /^(NODE_TEST_|NODE_CHANNEL_|NODE_V8_COVERAGE|VITEST|JEST_WORKER_ID|PYTEST_(CURRENT_TEST|XDIST_WORKER|VERSION))/,
  /^npm_(package_|lifecycle_|command$|config_(local_prefix|call|package|workspaces?)$)|^(INIT_CWD|OLDPWD)$/,
  /^SURETY_(STAGE|CONTEXT|RESULT)$/,
  // These would carry build output from one run to the next.
  /^(CARGO_TARGET_DIR|CARGO_BUILD_TARGET_DIR|PYTHONPYCACHEPREFIX|UV_PROJECT_ENVIRONMENT)$/,
];
const PROXY = /^(https?|all)_proxy$/i;

const DEFAULTS = {
  // Runners then neither watch nor write the snapshots that they are meant to compare.
  CI: 'true',
  HUSKY: '0',
  POETRY_VIRTUALENVS_IN_PROJECT: 'true',
  PIPENV_VENV_IN_PROJECT: '1',
  JEST_JUNIT_ADD_FILE_ATTRIBUTE: 'true',
  JEST_JUNIT_REPORT_TEST_SUITE_ERRORS: 'true',
  npm_config_update_notifier: 'false',
};

/** The user's environment, as code that an agent wrote may see it in `dir`, a copy of the user's `root`. */
export function confinedEnvironment(root: string, dir: string, named: readonly string[]): NodeJS.ProcessEnv {
  const allowed = ([name, value = '']: [string, string | undefined]) =>
    named.includes(name) || PROXY.test(name) || !(isSecret(name, value) || WITHHELD.some((kind) => kind.test(name)));
  const env: NodeJS.ProcessEnv = {
    ...DEFAULTS,
    ...Object.fromEntries(Object.entries(withoutGitLocation(process.env)).filter(allowed)),
    PWD: dir,
  };
  // A search path into the user's checkout would test that code in place of this. The original serves what is ignored.
  for (const name of ['PATH', 'PYTHONPATH', 'NODE_PATH', 'CLASSPATH']) {
    const folders = env[name]?.split(delimiter).flatMap((folder) => {
      const moved = relocate(folder, root, dir);
      return moved && name === 'PATH' ? [moved, folder] : [moved ?? folder];
    });
    if (folders) env[name] = folders.join(delimiter);
  }
  return env;
}
