import { requireAgentProgram } from '../../agents/probe.ts';
import { groupBy } from '../../core/collections.ts';
import { CONFIG_FILE, type Config } from '../../core/config/config.ts';
import { agentsFor } from '../../core/config/roles.ts';
import type { FeatureReport } from '../../core/cycle/feature-report.ts';
import { findDependencyCycle } from '../../core/cycle/turns.ts';
import { SuretyError } from '../../core/errors.ts';
import { AGENT_STAGES } from '../../core/execution/catalog.ts';
import type { Repository } from '../../git/repository.ts';
import { readOrigin } from '../../store/origin.ts';
import { idTaken } from '../feature-files.ts';
import { checksFor } from '../judge.ts';
import type { Launch } from './launch.ts';
import { type Named, unstartedReport } from './unstarted.ts';

/** Refuses features that cannot be run together, before anything is changed. */
function checkBatch(launches: Launch[]): void {
  for (const [id, [first, second]] of groupBy(launches, ({ inputs }) => inputs.feature_id)) {
    if (first && second) throw idTaken(id, first.inputs.location.path, second.inputs.location.path);
  }
  const dependencies = new Map(launches.map(({ inputs, depends_on }) => [inputs.feature_id, depends_on]));
  const ring = findDependencyCycle(dependencies);
  if (ring) {
    throw new SuretyError('DEPENDENCY_CYCLE', `depends_on forms a cycle: ${ring.join(' → ')}.`, {
      next: "Take one of these out of its spec's front matter.",
    });
  }
}

export interface Admitted {
  launches: Launch[];
  /** Features that cannot be started. They fail, and the others go on. */
  unfit: FeatureReport[];
}

/** Reads each feature, before anything is changed. When none is fit to start, the first one's error is the answer. */
export async function launchAll(
  repo: Repository,
  wanted: (Named & { launch: () => Promise<Launch> })[],
  { allOrNone = false } = {},
): Promise<Admitted> {
  const ids = new Set(wanted.map(({ feature_id }) => feature_id));
  const launches: Launch[] = [];
  const failures: [Named, SuretyError][] = [];
  for (const feature of wanted) {
    try {
      const launch = await feature.launch();
      const unknown = launch.depends_on.find((id) => !ids.has(id) && !readOrigin(repo.root, id)?.run);
      if (unknown) throw unknownDependency(feature, unknown);
      launches.push(launch);
    } catch (error) {
      if (!(error instanceof SuretyError)) throw error;
      failures.push([feature, error]);
    }
  }
  if (failures[0] && (allOrNone || launches.length === 0)) throw failures[0][1];
  checkBatch(launches);
  return { launches, unfit: failures.map(([feature, error]) => unstartedReport(feature, error)) };
}

const unknownDependency = ({ spec_path }: Named, id: string) =>
  new SuretyError('DEPENDENCY_UNKNOWN', `${spec_path} depends on "${id}", which has not been run here.`, {
    next: 'Name its spec in the same run or, if it has landed already, take it out of depends_on.',
  });

/** Refuses a config that could not take any feature to its end. Agents that run elsewhere need not be installed here. */
export function checkMeans(repo: Repository, config: Config, elsewhere: boolean): void {
  const agents = new Map(
    AGENT_STAGES.map((stage) => agentsFor(config, stage)[0]).map((agent) => [JSON.stringify(agent), agent]),
  );
  if (!elsewhere) for (const agent of agents.values()) requireAgentProgram(agent, repo.root);
  if (!Object.values(checksFor(config, 'full')).some(({ required }) => required)) {
    throw new SuretyError('NO_CHECKS', `There is no required check in ${CONFIG_FILE}, so nothing could be verified.`, {
      next: `Add your test command to ${CONFIG_FILE}, as in \`checks: { test: { run: npm test } }\`.`,
    });
  }
}
