import picomatch from 'picomatch';

/** What `execution.security_paths` replaces. */
const DEFAULT_PATHS = [
  ...['auth', 'middleware', 'migrations', 'routes', 'policies'],
  ...['package-lock.json', 'yarn.lock', 'pnpm-lock.yaml', 'bun.lock', 'composer.lock', 'Gemfile.lock', 'Cargo.lock'],
  ...['requirements.txt', 'poetry.lock', 'uv.lock', 'go.sum'],
  ...['Dockerfile', 'docker-compose*.{yml,yaml}', '*.env.example'],
];

/** CI, credentials, and whatever instructs Surety or an agent. No setting removes these. */
const ALWAYS = [
  ...['.github/workflows', '.github/actions', '.gitlab-ci.yml', 'bitbucket-pipelines.yml'],
  ...['.env', '.env.*', '*.pem', '*.key', 'id_rsa*', 'id_ed25519*'],
  ...['surety.yaml', 'AGENTS.md', 'CLAUDE.md', '.claude', '.codex', '.agents', '.mcp.json', 'opencode.json*'],
];

export interface SecurityVerdict {
  required: boolean;
  /** Names no path, so it may be stored in history. */
  reason: string;
  paths: string[];
}

/** Whether these changed paths call for a security audit. A diff that could not be read (null) does. */
export function securityGate(
  changedPaths: readonly string[] | null,
  securityPaths: readonly string[] = [],
): SecurityVerdict {
  if (changedPaths === null) return { required: true, reason: 'the diff could not be read', paths: [] };
  const patterns = [...(securityPaths.length > 0 ? securityPaths : DEFAULT_PATHS), ...ALWAYS];
  const paths = changedPaths.filter(matcherOf(patterns));
  const required = paths.length > 0;
  return { required, reason: `the change touches ${required ? 'a' : 'no'} sensitive path`, paths };
}

/** As in .gitignore: a bare name matches at any depth, and a folder covers all that is in it. */
function matcherOf(patterns: string[]): (path: string) => boolean {
  const globs = patterns.filter((pattern) => /[^./]/.test(pattern)).map((pattern) => pattern.replace(/\/$/, ''));
  const names = globs.filter((glob) => !glob.includes('/'));
  const places = globs.filter((glob) => glob.includes('/')).map((glob) => glob.replace(/^\.?\//, ''));
  const options = { dot: true, nocase: true, nonegate: true, windows: false };
  const isName = picomatch(names, options);
  const isPlace = picomatch(
    places.flatMap((place) => [place, `${place}/**`]),
    options,
  );
  return (path) => isPlace(path) || path.split('/').some((name) => isName(name));
}
