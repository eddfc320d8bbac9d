// Throughput of a fleet with 1, 2 and 4 workers of one slot each, and what a stage costs beyond its own work.
import { execFileSync } from 'node:child_process';
import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { createFleet, type Server, startServer } from '../../test/fleet/cluster.ts';
import { PACKAGE_ROOT } from '../../test/support/project.ts';
import { createScenario, specOf } from '../../test/support/scenario.ts';

const { values } = parseArgs({
  options: { features: { type: 'string', default: '8' }, seconds: { type: 'string', default: '8' } },
});
const [features, seconds] = [Number(values.features), Number(values.seconds)];
/** plan, implement and review call the agent. verify does not. */
const [AGENT_CALLS, STAGES] = [3, 4];

async function sleeper({ data }: { data: number }) {
  await new Promise((wake) => setTimeout(wake, data));
}

/** Seconds from the start of `surety run` to its exit. With no workers, the run is local and takes one feature at a time. */
async function measure(server: Server, workerCount: number, sleepSeconds: number) {
  const ids = Array.from({ length: features }, (_, index) => `feature${index + 1}`);
  const files = Object.fromEntries(ids.map((id) => [`work/${id}/spec.md`, specOf(10, id)]));
  const fleet = createFleet(server);
  const project = fleet.enrol(
    createScenario({ files, agent: sleeper, data: sleepSeconds * 1000, config: { limits: { parallel: 1 } } }),
  );
  try {
    await fleet.startWorkers(workerCount, 1);
    const started = performance.now();
    const { status, stdout } = await project.surety('run', 'work', ...(workerCount > 0 ? fleet.flags : []));
    const elapsed = (performance.now() - started) / 1000;
    if (status !== 0 || project.calls().length !== features * AGENT_CALLS)
      throw new Error(`The run went wrong:\n${stdout}`);
    fleet.git('gc', '--quiet');
    return { elapsed, originKb: Number(/size-pack: (\d+)/.exec(fleet.git('count-objects', '-v'))?.[1]) };
  } finally {
    await fleet.close();
    project.remove();
  }
}

async function historyOf(server: Server) {
  const total = { events: 0, bytes: 0 };
  for await (const workflow of server.client.workflow.list()) {
    const { historyLength, historySize = 0 } = await server.client.workflow
      .getHandle(workflow.workflowId, workflow.runId)
      .describe();
    total.events += historyLength;
    total.bytes += historySize;
  }
  return total;
}

execFileSync(process.execPath, ['scripts/build.js'], { cwd: PACKAGE_ROOT, stdio: 'inherit' });
console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]?.toFixed(1)}`);
const server = await startServer();
try {
  const local = await measure(server, 0, 0);
  const instant = await measure(server, 1, 0);
  const history = await historyOf(server);
  const perStage = (elapsed: number) => `${Math.round((elapsed * 1000) / (features * STAGES))} ms`;
  console.log(`\n${features} features of 10 obligations, instant agents, one at a time`);
  console.log(`  A stage: ${perStage(local.elapsed)} locally, ${perStage(instant.elapsed)} on a fleet`);
  console.log(
    `  A feature: ${Math.round(history.events / features)} events and ${Math.round(history.bytes / features / 1024)} KB in Temporal, ${Math.round(instant.originKb / features)} KB on origin`,
  );

  console.log(
    `\nAgents that sleep for ${seconds} s\n\n| Workers | Seconds | Features an hour | Speed-up |\n|---|---|---|---|`,
  );
  let alone: number | undefined;
  for (const workers of [1, 2, 4]) {
    const { elapsed } = await measure(server, workers, seconds);
    alone ??= elapsed;
    const cells = [workers, elapsed.toFixed(1), Math.round((features * 3600) / elapsed), (alone / elapsed).toFixed(2)];
    console.log(`| ${cells.join(' | ')} |`);
  }
} finally {
  await server.close();
}
