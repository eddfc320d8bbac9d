import { join } from 'node:path';
import { probeAgent } from '../../agents/probe.ts';
import { findSandbox } from '../../checks/sandbox/sandbox.ts';
import {
  type Agent,
  CONFIG_FILE,
  type Config,
  hasReport,
  parseConfig,
  policyOf,
  type Role,
} from '../../core/config/config.ts';
import { SuretyError } from '../../core/errors.ts';
import { git } from '../../git/git.ts';
import { resolveCommit } from '../../git/objects.ts';
import { openRepository, type Repository } from '../../git/repository.ts';
import { readText } from '../../store/files.ts';
import type { Watch } from '../judge.ts';
import type { Diagnosis } from '../setup/diagnosis.ts';
import { tryChecks } from '../setup/try-checks.ts';
import type { Place } from './place.ts';

export interface DoctorOptions extends Place, Watch {
  /** False skips the trial run of the checks. */
  check?: boolean;
}

const OLDEST_GIT = '2.38';

const fine = (name: string, detail: string, next_step: string | null = null) => ({ name, ok: true, detail, next_step });
const fault = (name: string, detail: string, next_step: string) => ({ name, ok: false, detail, next_step });

/** Looks at all that a run needs, as far as it can get, and changes nothing in the repository. */
export async function doctor(options: DoctorOptions = {}): Promise<Diagnosis[]> {
  const found: Diagnosis[] = [];
  /** A refusal that would stop a run becomes a line of the list. */
  async function attempt<T>(name: string, work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof SuretyError)) throw error;
      found.push(fault(name, error.message, error.body.suggested_next_actions.join(' ')));
      return undefined;
    }
  }

  const repo = await attempt('git', () => openRepository(options.cwd ?? process.cwd()));
  if (!repo) return found;
  const head = await resolveCommit(repo, 'HEAD');
  found.push(await diagnoseGit(repo, head));

  const text = readText(join(repo.root, CONFIG_FILE));
  if (text === null) found.push(fault('config', `There is no ${CONFIG_FILE} in ${repo.root}.`, 'Run `surety init`.'));
  const config = text === null ? undefined : await attempt('config', () => parseConfig(text));
  if (config) found.push(diagnoseConfig(config), ...(await diagnoseAgents(config, repo)));

  const sandbox = await diagnoseSandbox(config?.sandbox ?? 'auto');
  found.push(sandbox);
  if (config && head && sandbox.ok && options.check !== false) {
    found.push(...((await attempt('checks', () => tryChecks(repo, config, head, options))) ?? []));
  }
  return found;
}

async function diagnoseGit(repo: Repository, head: string | null): Promise<Diagnosis> {
  const version = /\d[\d.]*\d/.exec(await git(repo.root, ['version']))?.[0] ?? '';
  if (version.localeCompare(OLDEST_GIT, 'en', { numeric: true }) < 0) {
    return fault('git', `git ${version} is too old.`, `Install git ${OLDEST_GIT} or later.`);
  }
  return head
    ? fine('git', `git ${version}`)
    : fault('git', `${repo.root} has no commits yet.`, 'Make a first commit.');
}

function diagnoseConfig(config: Config): Diagnosis {
  const { mode, evidence } = policyOf(config);
  if (Object.keys(config.checks).length === 0)
    return fault('config', `${CONFIG_FILE} has no checks.`, 'Add your test command under `checks`.');
  if (evidence !== 'paths' && !hasReport(config)) {
    const next = "Name the JUnit XML that the tests write as their check's `report`.";
    return fault('config', `\`evidence: ${evidence}\` reads test results, and no check has a \`report\`.`, next);
  }
  return fine('config', `${CONFIG_FILE}, with mode ${mode} and evidence ${evidence}`);
}

async function diagnoseAgents(config: Config, repo: Repository): Promise<Diagnosis[]> {
  const roles: (Role | undefined)[] = [config.agent, ...Object.values(config.roles)];
  const agents = roles.flatMap((role): Agent[] => (role ? [role, ...(role.fallback ? [role.fallback] : [])] : []));
  if (agents.length === 0) {
    return [
      fine(
        'agent',
        'None is set, and `surety audit` needs none.',
        `For \`surety run\`, set \`agent\` in ${CONFIG_FILE}.`,
      ),
    ];
  }
  const distinct = new Map(agents.map((agent) => [`${agent.executor} ${agent.run}`, agent]));
  return Promise.all(
    [...distinct.values()].map(async (agent) => {
      const { ok, detail, next_step = null } = await probeAgent(agent, repo.root);
      return { name: `agent ${agent.executor}`, ok, detail, next_step };
    }),
  );
}

async function diagnoseSandbox(setting: Config['sandbox']): Promise<Diagnosis> {
  if (setting === 'off') return fine('sandbox', `Not in force: ${CONFIG_FILE} has \`sandbox: off\`.`);
  const sandbox = await findSandbox();
  if ('confine' in sandbox) return fine('sandbox', `In force: ${sandbox.name} confines \`setup\` and the checks.`);
  return (setting === 'auto' ? fine : fault)('sandbox', `Not in force: ${sandbox.cause}.`, sandbox.next);
}
