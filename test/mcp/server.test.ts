import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { type ScenarioOptions, SPEC as spec, specOf, until } from '../support/scenario.ts';
import { createBranch, SIGN_OFFS, TEST, workOn } from '../support/work.ts';
import { connect } from './client.ts';

async function served(options?: ScenarioOptions) {
  const project = createBranch(options);
  const mcp = await connect(project);
  onTestFinished(mcp.close);
  return { project, ...mcp };
}

test('there are seven tools, and none takes an argument that only a person may give (surety DEL-09)', async () => {
  const { client, call, project } = await served();
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).join(' ')).toBe(
    'feature_get_context plan_submit plan_update audit link explain status',
  );
  expect(tools[1].inputSchema.properties?.plan).toHaveProperty('properties.plan_trace.items.properties.disposition');
  await expect(call('waive', { spec })).rejects.toThrow('no tool "waive"');
  for (const [tool, extra] of [
    ['audit', { trust_sign_offs: true }],
    ['audit', { trustSignOffs: true }],
    ['audit', { config: 'other.yaml' }],
    ['feature_get_context', { accept: true }],
    ['link', { links: { 'FR-001': [TEST] }, waivers: {} }],
    ['link', {}],
  ] as const) {
    expect(await call(tool, { spec, ...extra })).toMatchObject({ ok: false, error: { code: 'USAGE' } });
  }
  expect(project.has(SIGN_OFFS)).toBe(false);
  expect(project.calls()).toEqual([]);
});

test('an agent that knows only the id goes from the context to a verified branch', async () => {
  const { call, project } = await served({ policy: { evidence: 'proof' } });
  const { data } = await call('feature_get_context', { feature_id: 'pricing', spec: null });
  expect(data).toMatchObject({ spec: specOf(2), plan: null, next_plan_version: 1, spec_traceability_audit: null });
  expect([data.bootstrap_manifest.artifact_type, data.verified_manifest.artifact_type]).toEqual([
    'bootstrap',
    'verified',
  ]);
  expect(data.how_to_cite).toContain('"pricing FR-001 …"');
  expect(project.has('.surety/features/pricing/spec.manifest.bootstrap.json')).toBe(true);

  expect((await call('plan_submit', { plan: JSON.stringify(await project.planWith()) })).data.plan_version).toBe(1);
  project.write(workOn(1));
  await call('audit', { spec: 'pricing' });
  const { verification_gaps } = (await call('feature_get_context', { spec })).data.spec_traceability_audit;
  expect(verification_gaps).toMatchObject([{ source_id: 'FR-002' }]);

  project.write(workOn(1, 2));
  expect((await call('link', { spec, obligation: 'FR-002', links: ['pricing FR-002 gives its number'] })).ok).toBe(
    true,
  );
  expect((await call('audit', { spec })).data.conclusion).toBe('verified');
});

test('of two revisions sent at once, one is admitted', async () => {
  const { call, project } = await served();
  const plan = await project.planWith();
  await call('plan_submit', { spec, plan });
  const revise = (summary: string) => call('plan_update', { spec, plan: { ...plan, plan_version: 2, summary } });
  const answers = await Promise.all([revise('a'), revise('b')]);
  expect(answers.map(({ error }) => error?.code).sort()).toEqual(['VERSION_CONFLICT', undefined]);
});

test('answers about 1,000 obligations stay small, keep their fields, and page through all of them', async () => {
  const { raw, call, project } = await served({ files: { [spec]: specOf(1000) } });
  project.write(workOn(...Array.from({ length: 990 }, (_, index) => index + 1)));
  const whole = await call('audit', { spec, full: true });
  expect(whole.data.entries).toHaveLength(1000);
  const emptyPlan = { feature_id: 'pricing', plan_version: 1, summary: '', files: {}, plan_trace: [] };
  for (const [tool, args] of Object.entries({
    feature_get_context: {},
    explain: {},
    plan_submit: { plan: emptyPlan },
  })) {
    expect((await raw(tool, { spec, ...args })).content[0].text.length).toBeLessThanOrEqual(36_000);
  }

  const cut = await call('audit', { spec });
  expect(JSON.stringify(cut).length).toBeLessThanOrEqual(36_000);
  expect(Object.keys(cut.data)).toEqual(Object.keys(whole.data));
  expect(cut.data.rollup).toEqual(whole.data.rollup);
  expect(cut.data.entries[0]).toEqual(whole.data.entries[990]);
  expect(cut.page.totals['data.entries']).toBe(1000);

  const seen: string[] = [];
  for (let offset = 0; offset !== null; ) {
    const { data, page } = await call('explain', { spec, offset });
    seen.push(...data.entries.map(({ source_id }: any) => source_id));
    offset = page.next_offset;
  }
  expect(seen.sort()).toEqual(whole.data.entries.map(({ source_id }: any) => source_id).sort());
});

test.each(['cancels it', 'leaves'])('a long audit reports progress, and ends when the client %s', async (how) => {
  const project = createBranch({ config: { sandbox: 'off' } });
  const pidFile = join(project.top, 'pid');
  project.write({
    [TEST]: `require('fs').writeFileSync(${JSON.stringify(pidFile)}, String(process.pid)); setTimeout(() => {}, 600000);`,
  });
  const { call, close } = await connect(project);
  onTestFinished(close);
  const [controller, progress] = [new AbortController(), [] as any[]];
  const pending = call('audit', { spec }, { signal: controller.signal, onprogress: (each) => progress.push(each) });
  const refused = expect(pending).rejects.toThrow();
  await until(() => progress.length > 0 && existsSync(pidFile) && readFileSync(pidFile, 'utf8'));
  expect(progress[0]).toMatchObject({ progress: 1, message: expect.any(String) });

  if (how === 'leaves') await close();
  else controller.abort();
  await refused;
  const pid = Number(readFileSync(pidFile, 'utf8'));
  await until(() => {
    try {
      process.kill(pid, 0);
    } catch {
      return true;
    }
  });
  if (how !== 'leaves') expect((await call('explain', { spec })).error.code).toBe('NO_AUDIT');
});

test('only protocol reaches stdout, whatever the checks print or the client sends', async () => {
  const project = createBranch({ config: { checks: { test: { run: 'echo noise; echo noise >&2' } } } });
  const { child, output, done } = project.start('mcp');
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'test', version: '1' };
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } });
  send({ method: 'notifications/initialized' });
  child.stdin.write('not JSON\n');
  send({ id: 2, method: 'tools/call', params: { name: 'audit', arguments: { spec } } });
  await until(() => output.stdout.includes('"id":2'));
  child.stdin.end();
  const { status, stdout } = await done;
  expect(status).toBe(0);
  for (const line of stdout.trim().split('\n')) expect(JSON.parse(line).jsonrpc).toBe('2.0');
});
