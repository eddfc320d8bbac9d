import type { Answer } from '../../core/answer.ts';
import { CONFIG_FILE, parseConfig } from '../../core/config/config.ts';
import type { RunSettings } from '../../core/cycle/state.ts';
import type { ExecutionPlan } from '../../core/execution/schema.ts';
import { currentHead } from '../../git/base.ts';
import { readOrigin } from '../../store/origin.ts';
import { type Launch, prepareLaunch } from '../cycle/launch.ts';
import { checkMeans, launchAll } from '../cycle/preflight.ts';
import { readConfig } from '../rules.ts';
import { type Spec, specsToRun } from '../specs.ts';
import { type DriveOptions, driveBatch, type Features } from './drive-batch.ts';
import { enter } from './place.ts';

export interface RunOptions extends DriveOptions, RunSettings {
  /** Specs, folders of them, and issues as `#123` or a URL. */
  specs: string[];
}

/** Takes each spec to an audited branch. A feature that is under way is resumed, and a finished one is left alone. */
export async function run(options: RunOptions): Promise<Answer<Features>> {
  const { repo, checkedOut, launches, unfit, config, draft } = await prepare(options, false);
  checkMeans(repo, config, options.driver !== undefined);
  if (draft) {
    await (await import('./init.ts')).init({ cwd: repo.root, check: false });
    options.onNotice?.(`There was no ${CONFIG_FILE}, so Surety wrote one.`);
    return run(options);
  }
  return driveBatch(repo, { launches, unfit, checkedOut, catchUp: false }, options);
}

/** The execution plan that `run` would follow for each spec. Changes nothing. */
export async function dryRun(options: RunOptions): Promise<ExecutionPlan[]> {
  return (await prepare(options, true)).launches.map(({ execution }) => execution);
}

async function prepare(options: RunOptions, dry: boolean) {
  const { repo, cwd } = await enter(options);
  const checkedOut = await currentHead(repo);
  const found = readConfig(repo);
  const { pause_timeout: pauseMs } = (found ?? parseConfig('')).limits;
  const patience = { pauseMs, signal: options.signal, onWait: options.onNotice };
  const specs = new Map<string, Spec>();
  for (const target of options.specs) {
    for (const spec of await specsToRun(repo, cwd, target, patience)) specs.set(spec.location.path, spec);
  }
  const draft = found ? null : (await (await import('./init.ts')).draftConfig(repo.root)).text;
  const config = found ?? parseConfig(draft ?? '');

  const { profile, objective, stages, from, securitySensitive, only, approvePlan } = options;
  const chosen = Object.fromEntries(
    Object.entries({ profile, objective, stages, from, securitySensitive }).filter(([, value]) => value !== undefined),
  );
  function launch(spec: Spec): Promise<Launch> {
    // Settings that an earlier run was given hold until they are replaced. The scope is each run's own.
    const earlier = dry ? undefined : readOrigin(repo.root, spec.feature_id)?.run?.invocation;
    const invocation = { ...earlier, ...chosen, only, approvePlan };
    return prepareLaunch(repo, { spec, config, invocation, baseRef: checkedOut.branch, dryRun: dry });
  }
  const wanted = [...specs].map(([spec_path, spec]) => ({
    feature_id: spec.feature_id,
    spec_path,
    launch: () => launch(spec),
  }));
  return { repo, checkedOut, config, draft, ...(await launchAll(repo, wanted, { allOrNone: dry })) };
}
