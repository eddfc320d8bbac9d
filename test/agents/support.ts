import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import * as z from 'zod';
import { type AgentRequest, runAgent } from '../../src/agents/run-agent.ts';
import { identify } from '../../src/process/identity.ts';
import { createProject, enterEnvironment, type Project } from '../support/project.ts';

const Result = z.strictObject({
  status: z.enum(['DONE']),
  findings: z.array(z.object({ title: z.string(), line: z.int().min(1).optional() })).optional(),
});

/** Calls agents in this process, with the project's environment in place of the caller's. */
export function createStage(agent: AgentRequest['agent'], project: Project = createProject()) {
  onTestFinished(enterEnvironment(project));
  const inTop = (name: string) => join(project.top, name);
  const actions: string[] = [];
  const read = (name: string) => readFileSync(inTop(name), 'utf8');
  return {
    project,
    actions,
    read,
    has: (name: string) => existsSync(inTop(name)),
    log: () => read('agent.log'),
    /** Whether the process whose id is in this file still runs. */
    isRunning: (name: string) => identify(Number(read(name))) !== null,
    /** Puts a Node script on the PATH. It has `fs`, `cp`, `args`, `print(event)` and `note(file, text)`. */
    install(name: string, script: string) {
      const prelude = `#!${process.execPath}
        const fs = require('node:fs'), cp = require('node:child_process'), args = process.argv.slice(2);
        const print = (event) => fs.writeSync(1, JSON.stringify(event) + '\\n');
        const note = (file, text) => fs.appendFileSync(${JSON.stringify(project.top)} + '/' + file, String(text));
        const hang = () => setInterval(() => {}, 1000);\n`;
      writeFileSync(join(project.bin, name), prelude + script, { mode: 0o755 });
    },
    run: (changes: Partial<AgentRequest> = {}): Promise<any> =>
      runAgent({
        agent,
        stage: 'implement',
        cwd: project.root,
        writable: true,
        prompt: 'Do the work.',
        context: { feature_id: 'pricing' },
        resultSchema: Result,
        attemptDir: inTop('attempt'),
        logFile: inTop('agent.log'),
        pidFile: inTop('agent.pid'),
        commands: [],
        timeoutMs: 120_000,
        idleTimeoutMs: 60_000,
        budgetUsd: 5,
        onActivity: (action) => actions.push(action),
        ...changes,
      }),
  };
}
