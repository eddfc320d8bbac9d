import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { finishedBranch } from '../link/support.ts';
import { CLI } from '../support/project.ts';
import { SPEC as spec, specOf } from '../support/scenario.ts';
import { createBranch, workOn } from '../support/work.ts';
import { connectRealAgents, REAL_AGENTS } from './harness.ts';
import type { Reply } from './model-server.ts';

const ARGS = JSON.stringify([CLI, 'mcp']);
const PROGRAMS = {
  claude: {
    flags: [
      '-p',
      '--allowedTools',
      'mcp__surety',
      '--mcp-config',
      `{"mcpServers":{"surety":{"command":"node","args":${ARGS}}}}`,
    ],
    call: (tool: string, input: object): Reply => ({ tool: `mcp__surety__${tool}`, input }),
  },
  codex: {
    flags: ['exec', '-c', `mcp_servers.surety={command="node",args=${ARGS},required=true}`, '-'],
    call: (tool: string, input: object): Reply => ({
      tool: 'exec',
      input: `text((await tools.mcp__surety__${tool}(${JSON.stringify(input)})).structuredContent)`,
    }),
  },
};

describe.each(REAL_AGENTS)('%s', (name) => {
  /** What the model is shown of each call's answer. */
  async function shownFor(project: ReturnType<typeof createBranch>, calls: [string, object][]) {
    const { flags, call } = PROGRAMS[name];
    const model = await connectRealAgents(project, [...calls.map((each) => call(...each)), { say: 'Done.' }]);
    const child = spawn(name, flags, { cwd: project.root, env: project.env, stdio: ['pipe', 'ignore', 'ignore'] });
    child.stdin.end('Use Surety.');
    expect((await once(child, 'close'))[0]).toBe(0);
    return (model.calls.at(-1)?.outputs ?? []).map((text) =>
      JSON.parse(/\{"ok".*\}/.exec(text)?.[0] ?? JSON.stringify(text)),
    );
  }

  test('calls every tool, and reads results and errors', async () => {
    const project = finishedBranch();
    const plan = await project.planWith();
    const shown = await shownFor(project, [
      ['feature_get_context', { spec }],
      ['plan_submit', { spec, plan: { ...plan, plan_trace: [] } }],
      ['plan_submit', { spec, plan }],
      ['plan_update', { spec, plan: { ...plan, plan_version: 2 } }],
      ['audit', { spec }],
      ['link', { spec, links: { 'FR-001': ['gives one'], 'FR-002': ['gives two'] } }],
      ['audit', { spec }],
      ['explain', { feature_id: 'pricing', obligation: 'FR-002' }],
      ['status', {}],
    ]);
    expect(shown).toMatchObject([
      { data: { spec: specOf(2) } },
      { error: { code: 'PLAN_TRACE_INCOMPLETE' } },
      { data: { plan_version: 1 } },
      { data: { plan_version: 2 } },
      { ok: false, data: { not_linked: true } },
      { ok: true },
      { data: { conclusion: 'verified' } },
      { data: { entries: [{ verdict: 'proven' }] } },
      { data: { features: [] } },
    ]);
  });

  test('shows the model the whole of each page about 1,000 obligations', async () => {
    const project = createBranch({ files: { [spec]: specOf(1000) } });
    project.write(workOn(1));
    const plan = { feature_id: 'pricing', plan_version: 1, summary: '', files: {}, plan_trace: [] };
    const shown = await shownFor(project, [
      ['feature_get_context', { spec }],
      ['audit', { spec }],
      ['plan_submit', { spec, plan }],
    ]);
    expect(shown.map(({ page }) => Object.values(page?.totals ?? {}).includes(1000))).toEqual([true, true, true]);
  });

  test('drafts links for `surety link`, and cannot write while it does', async () => {
    const project = finishedBranch({ config: { agent: name } });
    const links = [
      { obligation_id: 'FR-001', tests: ['gives one'] },
      { obligation_id: 'FR-002', tests: ['second > gives two'] },
    ];
    const model = await connectRealAgents(project, [
      { run: `touch '${project.root}/stray'` },
      { result: { status: 'LINKED', links } },
    ]);
    expect(await project.json('link', spec)).toMatchObject({ status: 0, data: { unlinked: [] } });
    expect(model.calls[0].prompt).toContain('"test":"second > gives two"');
    expect(project.has('stray')).toBe(false);
    expect((await project.audit()).conclusion).toBe('verified');
  });
});
