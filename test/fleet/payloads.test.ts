import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../src/checks/free-port.ts';
import { createScenario, NODE_TEST, SPEC, specOf, until } from '../support/scenario.ts';
import { createFleet, type Fleet, type Server, startServer } from './cluster.ts';

const SECRET = 'correct-horse-battery-staple';
/** Temporal warns at this size, and refuses a payload of 2 MB. */
const WARNING_BYTES = 256 * 1024;

let server: Server;
const fleets: Fleet[] = [];
const fleetWith = (env: Record<string, string>) => fleets[fleets.push(createFleet(server, env)) - 1] as Fleet;

beforeAll(async () => {
  server = await startServer('--namespace=teams');
});

afterAll(async () => {
  for (const fleet of fleets) await fleet.close();
  await server?.close();
});

function payloadsIn(value: unknown): string[] {
  if (value instanceof Uint8Array) return [Buffer.from(value).toString()];
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(payloadsIn) : [];
}

test('at 1,000 obligations payloads are small and hold no prose, and no secret reaches Temporal or origin', async () => {
  const fleet = fleetWith({ DEPLOY_TOKEN: SECRET });
  const worker = await fleet.startWorker();
  const project = fleet.enrol(
    createScenario({
      files: { [SPEC]: specOf(1000) },
      config: {
        env: ['DEPLOY_TOKEN'],
        checks: { test: NODE_TEST, leak: { run: 'echo "$DEPLOY_TOKEN"; exit 1', required: false } },
      },
      agent: ({ stage, turn, plan }) => {
        console.log(`Using ${process.env.DEPLOY_TOKEN}`);
        if (stage === 'plan') return { plan: plan({ summary: `Deploy with ${process.env.DEPLOY_TOKEN}` }) };
        if (stage !== 'review') return;
        if (turn === 1) return { questions: [`May I use ${process.env.DEPLOY_TOKEN}?`] };
        if (turn === 2) throw new Error(`Refused: ${process.env.DEPLOY_TOKEN}`);
      },
    }),
  );

  expect((await project.feature('run', SPEC, ...fleet.flags)).stop_reason).toBe('questions');
  const typed = `ghp_${'a1'.repeat(18)}`;
  expect((await project.json('answer', 'pricing', `Use ${typed}`)).error.code).toBe('SECRET_IN_ANSWER');
  expect((await project.feature('answer', 'pricing', 'Certainly not')).stop_reason).toBe('agent_failed');
  const resumed = await project.feature('resume', 'pricing');
  expect(resumed).toMatchObject({ outcome: 'ready', stop_detail: [], rollup: { verified_count: 1000 } });
  expect(worker.output.stderr).not.toContain(SECRET);

  const payloads: string[] = [];
  for await (const { history } of server.client.workflow.list().intoHistories()) payloads.push(...payloadsIn(history));
  const largest = Math.max(...payloads.map((payload) => Buffer.byteLength(payload)));
  console.log(`The largest payload has ${largest} bytes.`);
  expect(payloads.join()).toContain(project.lastAudit().entries[999].obligation_id);
  expect(largest).toBeLessThan(WARNING_BYTES);
  for (const text of [SECRET, 'MUST return', 'gives its number', 'May I use', 'Certainly not', 'src/pricing.js'])
    expect(
      payloads.some((payload) => payload.includes(text)),
      text,
    ).toBe(false);

  const onOrigin = fleet.git('cat-file', '--batch-all-objects', '--batch');
  expect([onOrigin.includes('May I use [redacted]'), onOrigin.includes(SECRET)]).toEqual([true, false]);
  expect([onOrigin.includes('Deploy with [redacted]'), onOrigin.includes(typed)]).toEqual([true, false]);
  expect(onOrigin.includes('Using [redacted]\n')).toBe(false);
});

test('repositories share a namespace, even with equal feature ids, and the usual variables are followed', async () => {
  const shared = { TEMPORAL_NAMESPACE: 'teams' };
  const pair = [fleetWith(shared), fleetWith({ ...shared, TEMPORAL_TASK_QUEUE: 'billing' })];
  await Promise.all(
    pair.map(async (fleet, index) => {
      const project = fleet.enrol(
        createScenario({
          files: { [SPEC]: specOf(index + 1) },
          agent: () => (process.env.TEMPORAL_NAMESPACE ? { questions: ['Why do I see this?'] } : undefined),
        }),
      );
      const run = project.start('run', SPEC, '--json', ...fleet.flags);
      const worker = await fleet.startWorker();
      expect(worker.output.stderr).toMatch(index ? /from billing in teams/ : /from surety-\w{12} in teams/);
      const [feature] = JSON.parse((await run.done).stdout).data.features;
      expect(feature).toMatchObject({ outcome: 'ready', rollup: { total_obligations: index + 1 } });
    }),
  );
});

test('with no worker a run says so and waits, and status still answers', async () => {
  const fleet = fleetWith({});
  const project = fleet.enrol(createScenario());
  const run = project.start('run', SPEC, ...fleet.flags);
  onTestFinished(() => void run.child.kill('SIGKILL'));
  await until(() => run.output.stderr.includes('No worker is taking stages yet'));
  expect((await project.surety('status', 'pricing')).stdout).toMatch(/^pricing {2}queued/);
});

test('a wrong address, namespace or remote is named', async () => {
  const project = createScenario();
  const codeOf = async (address: string) => {
    const { status, error } = await project.json('status', '--temporal', address);
    return [status, error.code];
  };
  expect(await codeOf('localhost')).toEqual([2, 'USAGE']);
  expect(await codeOf(`127.0.0.1:${await freePort()}`)).toEqual([2, 'TEMPORAL_FAILED']);
  expect(await codeOf(server.address)).toEqual([2, 'ORIGIN_FAILED']);
  project.env.TEMPORAL_NAMESPACE = 'nowhere';
  expect((await project.json('status', '--temporal', server.address)).error.message).toContain('nowhere');
});
