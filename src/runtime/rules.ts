import { join, relative } from 'node:path';
import { CONFIG_FILE, type Config, parseConfig } from '../core/config/config.ts';
import { SuretyError } from '../core/errors.ts';
import type { Finding } from '../core/finding.ts';
import { parseSignOffs, type SignOffs } from '../core/sign-offs/sign-offs.ts';
import { trustedSignOffs } from '../core/sign-offs/trust.ts';
import type { SpecFile } from '../core/spec/limits.ts';
import { isInRepository, type SpecLocation, sidecarManifestPathOf, signOffsPathOf } from '../core/spec/locate.ts';
import { listSome, sameText, shellWord } from '../core/words.ts';
import { readFilesAt } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';
import { readText } from '../store/files.ts';
import { marksMadeHere } from '../store/sign-off-marks.ts';
import type { Spec } from './specs.ts';

/** What a change is judged by, which the change itself must not get to choose. */
export interface Rules {
  config: Config;
  /** The file that was named in place of `surety.yaml`. */
  configPath?: string;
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
  return { config, signOffs, sidecar: fileInCheckout(repo, sidecarPathOf(spec.location)), findings: [] };
}

export interface Trust {
  /** A config file to use in place of the base's. */
  config?: string;
  trustSignOffs?: boolean;
}

/** For an audit: the base's rules wherever it has them. `formerPath` follows a spec that the change moved. */
export async function rulesFromBase(
  repo: Repository,
  spec: Spec,
  base: string,
  formerPath: (path: string) => string,
  trust: Trust,
): Promise<Rules> {
  const pathsOf = (location: SpecLocation) => [CONFIG_FILE, signOffsPathOf(location), sidecarPathOf(location)] as const;
  const paths = pathsOf(spec.location);
  const [, signOffsPath, sidecarPath] = paths;
  // They are looked for beside the spec as it lay, so that a change cannot rename another spec's into place.
  const atBase = pathsOf(formerLocation(spec.location, formerPath)).filter(isInRepository);
  const [baseConfig = null, baseSignOffs = null, baseSidecar = null] = await readFilesAt(repo, base, atBase);
  const [ownConfig = null, ownSignOffs = null, ownSidecar = null] = paths.map((path) =>
    readText(join(repo.root, path)),
  );
  const findings: Finding[] = [];

  const config = await configFor(repo, trust.config, baseConfig, ownConfig);
  if (!trust.config) findings.push(...configNotes(config, baseConfig, ownConfig));

  const own = parseSignOffs(ownSignOffs, signOffsPath);
  const { signOffs, ignored } =
    trust.trustSignOffs || !isInRepository(signOffsPath)
      ? { signOffs: own, ignored: [] }
      : trustedSignOffs(parseSignOffs(baseSignOffs, signOffsPath), own, marksMadeHere(repo, spec.feature_id));
  if (ignored.length > 0) {
    const next = `If they are yours, run \`surety confirm ${shellWord(spec.location.path)}\`. In CI, pass --trust-sign-offs after a code owner approves.`;
    const message = `Sign-offs that arrive with the change do not count: ${listSome(ignored)}.`;
    findings.push(note('SIGN_OFFS_UNTRUSTED', signOffsPath, message, next));
  }

  // Where the base sets no policy, the change has nothing to get round.
  const ownIsTrusted =
    trust.trustSignOffs || (baseSidecar === null && (baseConfig === null || isPeerSpec(spec.location)));
  const sidecar = ownIsTrusted ? ownSidecar : baseSidecar;
  if (!sameText(sidecar, ownSidecar)) {
    const message = `The change's version of ${sidecarPath} does not count until it is merged.`;
    findings.push(note('SIDECAR_UNTRUSTED', sidecarPath, message));
  }
  const configPath = trust.config && relative(repo.root, trust.config);
  return {
    config,
    configPath,
    signOffs,
    sidecar: sidecar === null ? null : { path: sidecarPath, text: sidecar },
    findings,
  };
}

function note(code: string, path: string, message: string, next_step?: string): Finding {
  return { code, severity: 'note', path, message, next_step };
}

function configNotes(config: Config, atBase: string | null, own: string | null): Finding[] {
  if (atBase !== null && !sameText(atBase, own)) {
    const message = `The change edits ${CONFIG_FILE}. It is judged by the base's, not by its own.`;
    return [note('POLICY_CHANGED', CONFIG_FILE, message)];
  }
  if (own !== null) return [];
  const effect = Object.keys(config.checks).length > 0 ? 'the test runner was detected' : 'nothing is enforced';
  const message = `There is no ${CONFIG_FILE}, so ${effect}.`;
  return [note('NO_CONFIG', CONFIG_FILE, message, 'To enforce the spec, run `surety init`.')];
}

function formerLocation({ path, files }: SpecLocation, formerPath: (path: string) => string): SpecLocation {
  if (files.includes(path)) return { path: formerPath(path), files: files.map(formerPath) };
  const [first = ''] = files;
  const inside = first.slice(path.length);
  const before = formerPath(first);
  return { path: before.endsWith(inside) ? before.slice(0, -inside.length) : path, files: files.map(formerPath) };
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

/** agentic-orchestrator keeps its features here, and its plans trace the ids of its own manifest. */
const isPeerSpec = (location: SpecLocation) => /(^|\/)\.aop\/features\//.test(location.path);

function sidecarPathOf(location: SpecLocation): string {
  const path = sidecarManifestPathOf(location);
  return isPeerSpec(location) ? path.replace(/\.json$/, '.verified.json') : path;
}

function fileInCheckout(repo: Repository, path: string): SpecFile | null {
  const text = readText(join(repo.root, path));
  return text === null ? null : { path, text };
}
