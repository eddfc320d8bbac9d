import { homedir, userInfo } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { unique } from '../../core/collections.ts';
import type { Repository } from '../../git/repository.ts';
import { isWithin } from '../paths.ts';

export interface Confinement {
  repo: Repository;
  dir: string;
  temp: string;
  argv: string[];
  env: NodeJS.ProcessEnv;
  installs?: boolean;
  /** An earlier start failed, so mount no more than is known to be needed. */
  lean?: boolean;
}

export interface Confined {
  argv: string[];
  env: NodeJS.ProcessEnv;
}

const CACHES = `.npm .cache .yarn/berry .pnpm-store .local/share/pnpm/store .local/share/uv/python .bun/install/cache
  go/pkg .cargo/registry .cargo/git .nuget/packages
  ${process.platform === 'darwin' ? 'Library/Caches Library/pnpm/store' : ''}`;

const JAVA_CACHES = '.m2/repository .m2/wrapper .gradle';

const CACHE_VARIABLES = `XDG_CACHE_HOME npm_config_cache NPM_CONFIG_CACHE YARN_CACHE_FOLDER PIP_CACHE_DIR UV_CACHE_DIR
  POETRY_CACHE_DIR GOCACHE GOMODCACHE GRADLE_USER_HOME COREPACK_HOME`;

const CREDENTIALS = `.ssh .gnupg .aws .azure .kube .docker/config.json .netrc .git-credentials .pypirc .vault-token .pgpass
  .claude .claude.json .codex .orca .gemini .cargo/credentials .cargo/credentials.toml .gem/credentials .terraform.d
  .password-store .local/share/keyrings .cache/huggingface/token .bash_history .zsh_history .mozilla Library/Keychains`;

const CREDENTIALS_IN_CONFIG = 'gh hub glab-cli gcloud git/credentials op orca claude anthropic google-chrome chromium';

const words = (text: string) => text.trim().split(/\s+/);
const under = (folder: string | undefined, paths: string) =>
  folder ? words(paths).map((path) => join(folder, path)) : [];

function accountHome(): string {
  try {
    return userInfo().homedir;
  } catch {
    // Containers run users that have no account.
    return homedir();
  }
}

/** Java goes by the account's home folder, whatever HOME says. */
export const homesOf = ({ argv }: Confinement): string[] =>
  unique([homedir(), ...(argv.some((word) => /\b(mvn|gradle)/.test(word)) ? [accountHome()] : [])]);

export function packageCaches(env: NodeJS.ProcessEnv, homes = [homedir()]): string[] {
  return unique([
    ...under(homedir(), CACHES),
    ...homes.flatMap((home) => under(home, JAVA_CACHES)),
    ...words(CACHE_VARIABLES).flatMap((name) => env[name] ?? []),
    ...under(env.GOPATH, 'pkg'),
    ...under(env.CARGO_HOME, 'registry git'),
  ]).filter((path) => isAbsolute(path) && !isWithin(path, homedir()));
}

/** Inside a cache, but run by the user's own builds. */
export const startupScripts = (env: NodeJS.ProcessEnv, homes = [homedir()]): string[] =>
  [env.GRADLE_USER_HOME, ...homes.map((home) => join(home, '.gradle'))].flatMap((folder) =>
    under(folder, 'init.d init.gradle init.gradle.kts gradle.properties'),
  );

export function credentials({ repo }: Confinement): string[] {
  const { XDG_CONFIG_HOME, CLAUDE_CONFIG_DIR, CODEX_HOME, GH_CONFIG_DIR, SSH_AUTH_SOCK } = process.env;
  return unique([
    ...[homedir(), accountHome()].flatMap((home) => [
      ...under(home, CREDENTIALS),
      ...under(join(home, '.config'), CREDENTIALS_IN_CONFIG),
    ]),
    ...under(XDG_CONFIG_HOME, CREDENTIALS_IN_CONFIG),
    ...under(process.env.XDG_RUNTIME_DIR, 'bus keyring gnupg systemd'),
    ...under(repo.root, '.env .env.local'),
    // A remote's address, or a header that CI adds, may hold a token.
    join(repo.commonDir, 'config'),
    ...[CLAUDE_CONFIG_DIR, CODEX_HOME, GH_CONFIG_DIR, SSH_AUTH_SOCK].flatMap((path) => path || []),
  ]).filter((path) => !isWithin(path, homedir()) && !isWithin(path, repo.root));
}

/** These name registries, which a check may need, and hold their logins, which only `setup` does. */
export const registrySettings = (): string[] => under(homedir(), '.npmrc .yarnrc.yml');
