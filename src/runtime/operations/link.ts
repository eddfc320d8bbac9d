import { existsSync, realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { type Answer, answer } from '../../core/answer.ts';
import { roleFor } from '../../core/config/roles.ts';
import type { AuditEntry } from '../../core/coverage/audit.ts';
import { SuretyError } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import { signOffsPathOf } from '../../core/spec/locate.ts';
import { labelOf } from '../../core/spec/manifest.ts';
import { noObligations } from '../../core/spec/no-obligations.ts';
import { count, shellWord } from '../../core/words.ts';
import { currentHead } from '../../git/base.ts';
import type { Repository } from '../../git/repository.ts';
import { snapshotWorkingTree } from '../../git/snapshot.ts';
import { takeInFromCheckout } from '../checkout-intake.ts';
import { lastAudit, saveManifests } from '../feature-files.ts';
import type { Inputs } from '../inputs.ts';
import type { Watch } from '../judge.ts';
import { candidatesOf, catalogOf } from '../link/catalog.ts';
import type { Pairing } from '../link/draft.ts';
import { entriesOf, type Links } from '../link/links.ts';
import { recordLinks } from '../link/record.ts';
import { vetLinks } from '../link/vet.ts';
import { findSpec } from '../specs.ts';
import { enter, type Place } from './place.ts';

export interface LinkOptions extends Place {
  spec: string;
  /** Test names or test files, by obligation. */
  links: Links;
  /** Sets each obligation's links, where the default is to add to them. */
  replace?: boolean;
}

export interface DraftOptions extends Place, Watch {
  spec: string;
  base?: string;
  /** Lets a person choose. It is used when no agent is configured, or with `preferPick`. */
  pick?: (pairing: Pairing) => Promise<Links>;
  preferPick?: boolean;
}

export interface Linked {
  feature_id: string;
  /** The sign-off file, which is to be committed. */
  path: string;
  /** What this call linked, by obligation. */
  links: Record<string, string[]>;
  /** What a draft named that does not exist. */
  dropped: Finding[];
  /** The obligations for which a draft found no test. */
  unlinked: string[];
}

/** Records the links that are given. If one end of any does not exist, it records none. */
export async function link(options: LinkOptions): Promise<Answer<Linked>> {
  const { repo, cwd, inputs } = await open(options);
  const asked = entriesOf(options.links).map(([obligation, tests]): [string, string[]] => [
    obligation,
    tests.map((test) => fromRoot(repo, cwd, test)),
  ]);
  if (asked.length === 0 || (!options.replace && asked.some(([, tests]) => tests.length === 0))) {
    throw new SuretyError('USAGE', 'A link needs an obligation and at least one test.', { next: byHand(inputs) });
  }
  const commit = await snapshotWorkingTree(repo, (await currentHead(repo)).commit);
  const catalog = await catalogOf(
    repo,
    commit,
    lastAudit(repo.root, inputs.feature_id),
    asked.flatMap(([, tests]) => tests),
  );
  const { links, faults } = vetLinks(asked, inputs, catalog);
  const [fault] = faults;
  if (fault) {
    const next =
      fault.code === 'TEST_UNKNOWN'
        ? 'Give the name as the test runner prints it. For a name made at run time, audit first, or write "file > name".'
        : `surety manifest ${shellWord(inputs.location.path)}`;
    const findings = faults.map((each): Finding => ({ ...each, severity: 'blocking' }));
    throw new SuretyError(fault.code, `${fault.message} Nothing was linked.`, { findings, next, retryable: true });
  }
  const path = signOffsPathOf(inputs.location);
  await recordLinks(repo, path, links, options.replace);
  return answer({ feature_id: inputs.feature_id, path, links: Object.fromEntries(links), dropped: [], unlinked: [] });
}

/** Audits the working tree, then has the agent or a person find tests for the obligations that lack one. */
export async function draftLinks(options: DraftOptions): Promise<Answer<Linked>> {
  const { repo, cwd, inputs } = await open(options);
  const { spec, base, signal, onProgress } = options;
  const usesAgent = !options.preferPick && roleFor(inputs.config, 'plan') !== undefined;
  const pick = usesAgent ? null : options.pick;
  if (pick === undefined) {
    const cause = options.preferPick ? 'Picking tests' : 'surety.yaml names no agent to draft links, and picking them';
    throw new SuretyError('USAGE', `${cause} needs a terminal.`, {
      next: [byHand(inputs), 'Or run this on a terminal, or set `agent` in surety.yaml.'],
    });
  }

  const { data: audit } = await (await import('./audit.ts')).audit({ cwd, spec, base, signal, onProgress });
  const catalog = await catalogOf(repo, audit.head_sha, audit);
  const lacking = new Set(audit.entries.filter(lacksTest).map(({ obligation_id }) => obligation_id));
  const obligations = inputs.manifest.obligations.filter(({ obligation_id }) => lacking.has(obligation_id));
  const pairing = { obligations, tests: candidatesOf(catalog, audit) };

  let drafted: Links = [];
  if (obligations.length > 0 && pairing.tests.length > 0) {
    if (!pick) onProgress?.(`Asking the agent for the tests of ${count(obligations.length, 'obligation')}`);
    drafted = await (pick?.(pairing) ??
      (await import('../link/draft.ts')).askAgent(repo, audit.head_sha, inputs, pairing, options));
  }
  const { links: vetted, faults: dropped } = vetLinks(entriesOf(drafted), inputs, catalog);
  const links = new Map([...vetted].filter(([, tests]) => tests.length > 0));
  const path = signOffsPathOf(inputs.location);
  await recordLinks(repo, path, links);
  const unlinked = obligations.filter((each) => !links.has(labelOf(each)) && !links.has(each.obligation_id));
  const { feature_id } = inputs;
  return answer({ feature_id, path, links: Object.fromEntries(links), dropped, unlinked: unlinked.map(labelOf) });
}

async function open(options: Place & { spec: string }) {
  const { repo, cwd } = await enter(options);
  const intake = await takeInFromCheckout(repo, findSpec(repo, cwd, options.spec));
  const { inputs } = intake;
  if (inputs.manifest.obligations.length === 0) {
    const { code, message, suggested_next_actions: next } = noObligations(inputs.location.path, inputs.manifest);
    throw new SuretyError(code, message, { next, blocked: true });
  }
  saveManifests(repo.root, intake);
  return { repo, cwd, inputs };
}

function lacksTest({ kind, verdict, tests, proof }: AuditEntry): boolean {
  if (verdict === 'remaining' || verdict === 'waived') return false;
  return kind === 'change' ? tests.length === 0 || proof === 'unaffected' : kind === 'preserve' && tests.length === 0;
}

/** A path as a shell completes it, from any folder, becomes one from the top of the repository. */
function fromRoot({ root }: Repository, cwd: string, test: string): string {
  const file = resolve(cwd, test);
  return /\.\w+$/.test(test) && existsSync(file) ? relative(root, realpathSync(file)) : test;
}

function byHand({ location, manifest }: Inputs): string {
  const [first] = manifest.obligations.map(labelOf);
  return `surety link ${shellWord(location.path)} ${shellWord(first ?? '')} "a test's name, or its file"`;
}
