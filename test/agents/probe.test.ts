import { expect, test } from 'vitest';
import { probeAgent, requireAgentProgram } from '../../src/agents/probe.ts';
import { createStage } from './support.ts';

test.each([
  'node agent.js',
  'KEY=1 absent',
  'cd tools && ./agent',
  '"$AGENT" -p',
  '(absent)',
  '~/agent',
  './README.md',
])('`%s` is not plainly missing', (run) => {
  const { project } = createStage({ executor: 'command' });
  expect(() => requireAgentProgram({ executor: 'command', run }, project.root)).not.toThrow();
});

test.each([
  { executor: 'claude' },
  { executor: 'codex' },
  { executor: 'orca' },
  { executor: 'command', run: 'absent -x' },
] as const)('a missing program is bad input: %j', async (agent) => {
  const { project } = createStage(agent);
  expect(() => requireAgentProgram(agent, project.root)).toThrow(
    expect.objectContaining({ code: 'AGENT_MISSING', exitStatus: 2 }),
  );
  expect(await probeAgent(agent)).toMatchObject({ ok: false, detail: expect.stringContaining('not on the PATH') });
});

test.each([
  ['console.log("1.2.3")', { ok: true, detail: '1.2.3, logged in' }],
  ['console.log("1.2.3"); process.exitCode = args.length - 1', { ok: false, detail: '1.2.3, not logged in' }],
  ['console.error("bad ELF"); process.exitCode = 1', { ok: false, detail: '`claude --version` failed: bad ELF' }],
])('the probe reports the version and the login: %s', async (script, probe) => {
  createStage({ executor: 'claude' }).install('claude', script);
  expect(await probeAgent({ executor: 'claude' })).toMatchObject(probe);
});
