import { afterAll, beforeAll, expect, test } from 'vitest';
import { play, SCENARIOS } from '../drivers/scenarios.ts';
import { createFleet, type Fleet, type FleetWorker, type Server, startServer } from './cluster.ts';

let server: Server;
let fleet: Fleet;
let workers: FleetWorker[];

beforeAll(async () => {
  // With a history this short, every workflow has to continue as new.
  server = await startServer('--dynamic-config-value=limit.historyCount.suggestContinueAsNew=25');
  fleet = createFleet(server);
  workers = await fleet.startWorkers(3);
});

afterAll(async () => {
  await fleet?.close();
  await server?.close();
});

for (const scenario of SCENARIOS) {
  test(`on both drivers, ${scenario.name}`, async () => {
    const onFleet = await play(scenario, (project) => fleet.enrol(project) && fleet.flags);
    const local = await play(scenario);

    expect(onFleet.transcript).toEqual(local.transcript);
    const stages = ({ calls }: typeof local) => calls.map(({ feature_id, stage }) => `${feature_id} ${stage}`).sort();
    expect(stages(onFleet)).toEqual(stages(local));
    for (const { cwd } of onFleet.calls) expect(workers.some(({ project }) => cwd.startsWith(project.home))).toBe(true);
  });
}

test('those runs were spread over the workers, continued as new, and left their branches on origin', async () => {
  for (const { output } of workers) expect(output.stderr).toMatch(/^\w+ {2}(plan|implement|verify|review)$/m);
  const continued = new Set();
  for await (const { type } of server.client.workflow.list({ query: 'ExecutionStatus = "ContinuedAsNew"' }))
    continued.add(type);
  expect(continued).toEqual(new Set(['feature', 'coordinator']));
  expect(fleet.git('show', 'surety/half:src/half.js')).toContain('return 2');
});
