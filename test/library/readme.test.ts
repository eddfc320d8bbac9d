import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, PACKAGE_ROOT } from '../support/project.ts';

test("the README's audit is what Surety prints for the demo's first attempt", async () => {
  const project = createProject({ '.gitignore': 'junit.xml\n' });
  cpSync(join(PACKAGE_ROOT, 'examples/demo/project'), project.root, { recursive: true });
  project.commit({ '../context.json': '{"stage": "implement"}' });
  const env = { ...project.env, SURETY_CONTEXT: '../context.json', SURETY_RESULT: '../result.json' };
  execFileSync('node', ['agent/scripted-agent.js'], { cwd: project.root, env });

  const { stdout } = await project.surety('audit', 'specs/pricing/spec.md');
  const [, sample] = /```text\n(.*?)```/s.exec(readFileSync(join(PACKAGE_ROOT, 'README.md'), 'utf8')) ?? [];
  const anyCommit = (text: string) => text.replace(/ at [0-9a-f]{7}\n/, '\n');
  expect(anyCommit(sample)).toBe(anyCommit(stdout));
});
