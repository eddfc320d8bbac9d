import { type Answer, answer } from '../../core/answer.ts';
import { CONFIG_FILE, parseConfig } from '../../core/config/config.ts';
import type { FeatureReport, FeatureSummary } from '../../core/cycle/feature-report.ts';
import type { RunSettings } from '../../core/cycle/state.ts';
import { type ErrorBody, errorBody } from '../../core/errors.ts';
import type { ExecutionPlan } from '../../core/execution/schema.ts';
import { isBlocking } from '../../core/finding.ts';
import { currentHead } from '../../git/base.ts';
import type { Repository } from '../../git/repository.ts';
import { readOrigin } from '../../store/origin.ts';
import { type Launch, prepareLaunch } from '../cycle/launch.ts';
import { type Admitted, checkMeans, launchAll } from '../cycle/preflight.ts';
import { type Batch, type RunWatch, runLocally } from '../cycle/run-locally.ts';
import { readConfig } from '../rules.ts';
import { keepIssueText, type Spec, specsToRun } from '../specs.ts';
import { enter, type Place } from './place.ts';

export interface DriveOptions extends Place, RunWatch {
  /** Gets each feature in full once the run has ended. */
  onReport?: (report: FeatureReport) => void;
  /** Drives the features somewhere other than this machine. */
  driver?: (repo: Repository, batch: Batch) => Promise<FeatureReport[]>;
}

export interface RunOptions extends DriveOptions, RunSettings {
  /** Specs, folders of them, and issues as `#123` or a URL. */
  specs: string[];
}

export interface Features {
  features: FeatureSummary[];
}

/** Takes each spec to an audited branch. A feature that is under way is resumed, and a finished one is left alone. */
export async function run(options: RunOptions): Promise<Answer<Features>> {
  const { repo, checkedOut, launches, unfit, config, draft } = await prepare(options, false);
  checkMeans(repo, config, options.driver !== undefined);
  if (draft) {
    await (await import('../init.ts')).init({ cwd: repo.root, check: false });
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
  const specs = new Map<string, Spec>();
  for (const target of options.specs) {
    for (const spec of await specsToRun(repo, cwd, target, {
      pauseMs,
      signal: options.signal,
      onWait: options.onNotice,
    }))
      specs.set(spec.location.path, spec);
  }
  const draft = found ? null : (await (await import('../init.ts')).draftConfig(repo.root)).text;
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

export async function driveBatch(
  repo: Repository,
  { unfit, ...batch }: Omit<Batch, keyof RunWatch> & Admitted,
  options: DriveOptions,
): Promise<Answer<Features>> {
  const { signal, onUpdate, onNotice, driver = runLocally } = options;
  const arrival = { signal, onNotice, checkedOut: batch.checkedOut.commit, drivenElsewhere: driver !== runLocally };
  const launches: Launch[] = [];
  for (const launch of batch.launches) {
    launches.push(
      launch.publishes ? await (await import('../code-host/check-in.ts')).checkIn(repo, launch, arrival) : launch,
    );
  }
  for (const { inputs } of launches) keepIssueText(repo, inputs);
  const reports = [...(await driver(repo, { ...batch, launches, signal, onUpdate, onNotice })), ...unfit];
  for (const report of reports) options.onReport?.(report);
  return answer({ features: reports.map(({ summary }) => summary) }, refusalOf(reports));
}

function refusalOf(reports: FeatureReport[]): ErrorBody | null {
  const [first, ...others] = reports.filter(
    ({ summary }) => summary.outcome !== 'ready' && summary.outcome !== 'merged',
  );
  if (!first) return null;
  const { feature_id, stop_reason, stop_detail, next_actions, outcome } = first.summary;
  const why = stop_reason ? stop_detail.join(' ') : 'Another Surety process is driving it.';
  const more =
    others.length > 0 ? ` Not ready either: ${others.map(({ summary }) => summary.feature_id).join(', ')}.` : '';
  const code =
    stop_reason === 'manifest_missing' ? 'SPEC_MANIFEST_MISSING' : (stop_reason?.toUpperCase() ?? 'FEATURE_BUSY');
  return errorBody(code, `${feature_id} is not ready. ${why}${more}`, {
    findings: first.audit?.findings.filter(isBlocking),
    next: next_actions.length > 0 ? next_actions : 'surety status',
    retryable: outcome !== 'needs_human' && outcome !== 'failed',
  });
}
