import { onTestFinished } from 'vitest';
import { type CheckJob, runCheck } from '../../src/checks/run-check.ts';
import { Config } from '../../src/core/config/config.ts';
import { openRepository } from '../../src/git/repository.ts';
import { createProject, enterEnvironment, type Files, type ProjectOptions } from '../support/project.ts';

/** A project whose environment this process has until the test ends. */
export async function enterProject(files?: Files, options?: ProjectOptions) {
  const project = createProject(files, options);
  onTestFinished(enterEnvironment(project));
  const repo = await openRepository(project.root);

  function run(check: string | object, job: Partial<CheckJob> = {}, settings: object = {}) {
    const config = Config.parse({ ...settings, checks: { test: typeof check === 'string' ? { run: check } : check } });
    const commit = project.git('rev-parse', 'HEAD');
    return runCheck(repo, config, { name: 'test', check: config.checks.test, commit, ...job });
  }
  const output = async (...args: Parameters<typeof run>) => (await run(...args)).output.trim();
  return { ...project, repo, run, output };
}

export const NODE_TEST = {
  run: 'node --test --test-reporter=junit --test-reporter-destination=junit.xml',
  report: 'junit.xml',
};
