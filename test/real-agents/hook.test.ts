import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { SPEC } from '../support/scenario.ts';
import { createBranch, workOn } from '../support/work.ts';
import { connectRealAgents } from './harness.ts';
import type { Reply } from './model-server.ts';

const DONE: Reply = { say: 'All done.' };

/** Claude Code on a half-built branch, with the hook installed and no `surety` on the PATH. */
async function session(script: (project: ReturnType<typeof createBranch>, step: number) => Reply) {
  const project = createBranch({ folder: 'my repo', config: { limits: { rounds: 2 } }, policy: { evidence: 'proof' } });
  project.write(workOn(1));
  await project.surety('hook', 'install', SPEC);
  const model = await connectRealAgents(project, ({ step }) => script(project, step));
  const run = promisify(execFile)('claude', ['-p', '--output-format', 'stream-json', '--verbose'], {
    cwd: project.root,
    env: project.env,
  });
  run.child.stdin?.end('Build the spec.');
  return { project, calls: model.calls, stdout: (await run).stdout };
}

test('Claude Code is sent back with the open gap, and finishes once it is closed', async () => {
  const { calls, project } = await session((project, step) => {
    if (step === 1) project.write(workOn(1, 2));
    return DONE;
  });
  expect(calls).toHaveLength(2);
  expect(calls[1].prompt).toContain('✗ FR-002');
  expect(project.lastAudit().rollup.verdicts).toEqual({ proven: 2 });
});

test('Claude Code that does nothing is let go at the round limit, and the person is told', async () => {
  const { calls, stdout } = await session(() => DONE);
  expect(calls).toHaveLength(3);
  expect(stdout).toContain('Surety gave up after 2 rounds without progress.');
});
