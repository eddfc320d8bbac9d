import { join } from 'node:path';
import { CONFIG_FILE, type Config, parseConfig } from '../core/config/config.ts';
import { SuretyError } from '../core/errors.ts';
import type { Finding } from '../core/finding.ts';
import { parseSignOffs, type SignOffs } from '../core/sign-offs/sign-offs.ts';
import { trustedSignOffs } from '../core/sign-offs/trust.ts';
import type { SpecFile } from '../core/spec/limits.ts';
import { sidecarManifestPathOf, signOffsPathOf } from '../core/spec/locate.ts';
import { listSome, shellWord } from '../core/words.ts';
import { readFiles } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';
import { readText } from '../store/files.ts';
import { marksMadeHere } from '../store/sign-off-marks.ts';
import { isInRepository, type Spec } from './specs.ts';

/** What a change is judged by, which the change itself must not get to choose. */
export interface Rules {
  config: Config;
  signOffs: SignOffs;
  /** A manifest file that stands in for extraction. */
  sidecar: SpecFile | null;
  findings: Finding[];
}

export function readConfig(repo: Repository): Config | null {
  const text = readText(join(repo.root, CONFIG_FILE));
  return text === null ? null : parseConfig(text);
}

/** For a person at work in their own checkout: its files are the rules. */
export function rulesFromCheckout(repo: Repository, spec: Spec, config: Config): Rules {
  const path = signOffsPathOf(spec.location);
  const signOffs = parseSignOffs(readText(join(repo.root, path)), path);
  return { config, signOffs, sidecar: fileInCheckout(repo, sidecarPathOf(spec)), findings: [] };
}

export interface Trust {
  /** A config file to use in place of the base's. */
  config?: string;
  trustSignOffs?: boolean;
}

/** For an audit: the base's rules wherever it has them. `formerPath` follows a file that the change moved. */
export async function rulesFromBase(
  repo: Repository,
  spec: Spec,
  base: string,
  formerPath: (path: string) => string,
  trust: Trust,
): Promise<Rules> {
  const paths = [CONFIG_FILE, signOffsPathOf(spec.location), sidecarPathOf(spec)] as const;
  const [, signOffsPath, sidecarPath] = paths;
  const atBase = paths.filter(isInRepository).map((path) => ({ commit: base, path: formerPath(path) }));
  const [baseConfig = null, baseSignOffs = null, baseSidecar = null] = await readFiles(repo, atBase);
  const [ownConfig = null, ownSignOffs = null, ownSidecar = null] = paths.map((path) =>
    readText(join(repo.root, path)),
  );
  const findings: Finding[] = [];
  const note = (code: string, path: string, message: string, next_step?: string) =>
    findings.push({ code, severity: 'note', path, message, next_step });

  const config = await configFor(repo, trust.config, baseConfig, ownConfig);
  if (!trust.config && baseConfig !== null && !sameText(baseConfig, ownConfig)) {
    note('POLICY_CHANGED', CONFIG_FILE, `The change edits ${CONFIG_FILE}. It is judged by the base's, not by its own.`);
  }
  if (!trust.config && baseConfig === null && ownConfig === null) {
    note(
      'NO_CONFIG',
      CONFIG_FILE,
      `There is no ${CONFIG_FILE}, so the test runner was detected.`,
      'To enforce the spec, run `surety init`.',
    );
  }

  const own = parseSignOffs(ownSignOffs, signOffsPath);
  const { signOffs, ignored } =
    trust.trustSignOffs || !isInRepository(signOffsPath)
      ? { signOffs: own, ignored: [] }
      : trustedSignOffs(parseSignOffs(baseSignOffs, signOffsPath), own, marksMadeHere(repo, spec.feature_id));
  if (ignored.length > 0) {
    const next = `If they are yours, run \`surety confirm ${shellWord(spec.location.path)}\`. In CI, pass --trust-sign-offs after a code owner approves.`;
    note(
      'SIGN_OFFS_UNTRUSTED',
      signOffsPath,
      `Sign-offs that arrive with the change do not count: ${listSome(ignored)}.`,
      next,
    );
  }

  // Where the base sets no policy, the change has nothing to get round.
  const ownIsTrusted = trust.trustSignOffs || (baseSidecar === null && baseConfig === null) || isPeerSpec(spec);
  const sidecar = ownIsTrusted ? ownSidecar : baseSidecar;
  if (!sameText(sidecar, ownSidecar)) {
    note('SIDECAR_UNTRUSTED', sidecarPath, `The change's version of ${sidecarPath} does not count until it is merged.`);
  }
  return { config, signOffs, sidecar: sidecar === null ? null : { path: sidecarPath, text: sidecar }, findings };
}

async function configFor(repo: Repository, override: string | undefined, atBase: string | null, own: string | null) {
  if (override) {
    const text = readText(override);
    if (text !== null) return parseConfig(text, override);
    throw new SuretyError('CONFIG_NOT_FOUND', `There is no config file at ${override}.`, {
      next: 'Check the path given to --config.',
    });
  }
  // A slip in the user's own copy is reported even when the base's is the one in force.
  const parsed = own === null ? null : parseConfig(own);
  if (atBase !== null && !sameText(atBase, own)) return parseConfig(atBase, `${CONFIG_FILE} (in the base commit)`);
  return parsed ?? (await import('../checks/detect/detect-project.ts')).detectedConfig(repo.root);
}

const sameText = (one: string | null, other: string | null) =>
  one?.replaceAll('\r', '') === other?.replaceAll('\r', '');

/** agentic-orchestrator keeps its features here, and its plans trace the ids of its own manifest. */
const isPeerSpec = ({ location }: Spec) => /(^|\/)\.aop\/features\//.test(location.path);

function sidecarPathOf(spec: Spec): string {
  const path = sidecarManifestPathOf(spec.location);
  return isPeerSpec(spec) ? path.replace(/\.json$/, '.verified.json') : path;
}

function fileInCheckout(repo: Repository, path: string): SpecFile | null {
  const text = readText(join(repo.root, path));
  return text === null ? null : { path, text };
}
