import { randomBytes } from 'node:crypto';
import { basename, join } from 'node:path';
import type { Config } from '../../core/config/config.ts';
import { agentsFor, roleFor } from '../../core/config/roles.ts';
import type { Started } from '../../core/cycle/events.ts';
import type { RunSettings, Terms } from '../../core/cycle/state.ts';
import { buildExecutionPlan } from '../../core/execution/build.ts';
import { AGENT_STAGES, type AgentStage } from '../../core/execution/catalog.ts';
import type { ExecutionPlan } from '../../core/execution/schema.ts';
import { sha256 } from '../../core/hash.ts';
import { resolveSignOffs, waivedReviewFindings } from '../../core/sign-offs/resolve.ts';
import { frontMatterOf } from '../../core/spec/front-matter.ts';
import { approachPathsOf, featureIdOf } from '../../core/spec/locate.ts';
import { idsOf } from '../../core/spec/manifest.ts';
import type { Repository } from '../../git/repository.ts';
import type { Artifacts } from '../../store/feature-folder.ts';
import { readText } from '../../store/files.ts';
import { refuseTakenId } from '../feature-files.ts';
import { type Intake, takeIn } from '../inputs.ts';
import { checksFor } from '../judge.ts';
import { ruleFilesOf } from '../paperwork.ts';
import { rulesFromCheckout } from '../rules.ts';
import type { Spec } from '../specs.ts';
import type { RunInputs } from '../steps/context.ts';

/** All that is known about a feature before anything is changed for it. */
export interface Launch extends Intake {
  inputs: RunInputs;
  invocation: RunSettings;
  depends_on: string[];
  /** Names the cycle, if this launch starts one. */
  cycle_id: string;
  /** What today's config and spec give, before it is reconciled with a stored one. */
  execution: ExecutionPlan;
  /** Whether it goes to the code host. */
  publishes: boolean;
  /** What the pull request's receipts say, for a clone that has no history of its own. */
  recovered?: Pick<Started, 'base_ref' | 'base_sha' | 'publication' | 'receipts' | 'review'>;
}

export interface LaunchRequest {
  spec: Spec;
  config: Config;
  invocation: RunSettings;
  baseRef: string | null;
  dryRun?: boolean;
}

export async function prepareLaunch(
  repo: Repository,
  { spec, config, invocation, baseRef, dryRun }: LaunchRequest,
): Promise<Launch> {
  refuseTakenId(repo.root, spec);
  const intake = await takeIn(repo, spec, rulesFromCheckout(repo, spec, config), invocation.only);
  const read = (path: string) => readText(join(repo.root, path));
  const inputs: RunInputs = {
    ...intake.inputs,
    approach: approachPathsOf(spec.location).flatMap((path) => {
      const text = read(path);
      return text?.trim() ? { path, text } : [];
    }),
    ruleTexts: Object.fromEntries(ruleFilesOf(intake.inputs).map((path) => [path, read(path)])),
  };

  const { manifest, feature_id } = inputs;
  const cycle_id = randomBytes(4).toString('hex');
  const repository = basename(repo.root);
  const execution = buildExecutionPlan({
    planId: dryRun ? `dry_run:${repository}#${feature_id}` : `plan-${cycle_id}`,
    repository,
    workItem: feature_id,
    provenance: dryRun ? 'dry_run' : 'run',
    baseRef,
    execution: config.execution,
    invocation,
    hasCodeHost: config.code_host !== undefined,
    executors: Object.fromEntries(AGENT_STAGES.map((stage) => [stage, roleFor(config, stage)?.executor])),
    manifestVerified: manifest.artifact_type === 'verified',
    criteria: {
      specSha256: manifest.spec_sha256,
      obligationIds: idsOf(manifest.obligations),
    },
    checks: checksFor(config, 'full'),
  });
  const depends_on = spec.files
    .flatMap(({ text, path }) => frontMatterOf(text, path).depends_on)
    .map((name) => featureIdOf(name, repository));
  const publishes = config.code_host !== undefined && execution.objective !== 'local_change';
  return { ...intake, inputs, invocation, depends_on, cycle_id, execution, publishes };
}

export function termsOf({ inputs, invocation, depends_on, publishes }: Launch, artifacts: Artifacts): Terms {
  const { config, manifest, signOffs } = inputs;
  const { rounds, pause_timeout, budget_usd, budget_tokens } = config.limits;
  const { remaining } = resolveSignOffs(signOffs, manifest);
  const scope = idsOf(manifest.obligations).filter((id) => !remaining.has(id));
  const performersOf = (stage: AgentStage) =>
    agentsFor(config, stage).map((agent) => ({
      executor: agent.executor,
      key: sha256(JSON.stringify(agent)).slice(0, 8),
    }));
  return {
    inputs: artifacts.put(inputs),
    scope: sha256(scope.toSorted().join()),
    limits: { rounds, pause_timeout, budget_usd, budget_tokens },
    performers: Object.fromEntries(AGENT_STAGES.map((stage) => [stage, performersOf(stage)])) as Terms['performers'],
    // History holds no spec text, and a person may have named the scope by the obligations' titles.
    invocation: { ...invocation, only: invocation.only && scope },
    depends_on,
    manifest_missing: inputs.manifestRequired || manifest.obligations.length === 0,
    publishes,
    waived_findings: waivedReviewFindings(signOffs),
  };
}
