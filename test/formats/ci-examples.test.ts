import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { findProgram } from '../../src/process/find-program.ts';
import { CLI, createProject, PACKAGE_ROOT } from '../support/project.ts';
import { SPEC, specOf } from '../support/scenario.ts';
import { createBranch, SIGN_OFFS, workOn } from '../support/work.ts';

const read = (path: string) => readFileSync(join(PACKAGE_ROOT, path), 'utf8');
const action = parse(read('action.yml'));
const programs = ['mktemp', 'tee', 'tr'];

/** Runs the Action's steps as a runner does. */
function runAction(project: any, inputs: Record<string, string> = {}) {
  project.write({ '../summary': '', '../output': '' });
  const filled = (text: string) =>
    text.replace(/\$\{\{ inputs\.(\S+) \}\}/g, (_, name) => inputs[name] ?? action.inputs[name].default);
  const runner = {
    GITHUB_ACTION_PATH: PACKAGE_ROOT,
    GITHUB_STEP_SUMMARY: join(project.top, 'summary'),
    GITHUB_OUTPUT: join(project.top, 'output'),
    GITHUB_HEAD_REF: 'feature/pricing',
    GITHUB_BASE_REF: 'main',
    RUNNER_TEMP: project.env.TMPDIR,
  };
  const [build, audit] = action.runs.steps.map((step: any) => {
    const own = Object.entries<string>(step.env ?? {}).map(([name, value]) => [name, filled(value)]);
    return spawnSync('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', filled(step.run)], {
      cwd: join(project.root, filled(step['working-directory'] ?? '.')),
      env: { ...project.env, ...runner, ...Object.fromEntries(own) },
      encoding: 'utf8',
    });
  });
  expect(build.status).toBe(0);
  const outputs = [...project.read('../output').matchAll(/^(\w+)=(.*)/gm)].map((match: string[]) => match.slice(1));
  return {
    status: audit.status,
    /** What the runner would act on. */
    commands: audit.stdout.replace(/^::stop-commands::(.+)\n[\s\S]*\n::\1::\n/, ''),
    summary: project.read('../summary'),
    outputs: Object.fromEntries(outputs),
  };
}

test('the Action writes the summary, annotations and reports, and trusts sign-offs only when told to', () => {
  const project = createBranch({ programs, files: { [SPEC]: specOf(2).replace('return 2', '##[error]return 2') } });
  project.commit({ ...workOn(1), [SIGN_OFFS]: 'waivers:\n  FR-002: { reason: Later }\n' });
  project.git('switch', '--quiet', '--detach');

  const { status, commands, summary, outputs } = runAction(project);
  expect([status, outputs.conclusion]).toEqual([1, 'not_verified']);
  expect(commands).toMatch(/^::error file=specs\/pricing\/spec\.md,line=8,.*\n(::notice .*\n)*$/);
  expect(summary).toMatch(/pricing is not verified.*FR-002/s);
  expect(readdirSync(outputs.reports).sort()).toEqual(
    action.outputs.reports.description.match(/audit(\.\w+)+/g).sort(),
  );
  expect(project.git('status', '--porcelain')).toBe('');

  expect(runAction(project, { 'trust-sign-offs': 'true' })).toMatchObject({
    status: 0,
    outputs: { conclusion: 'verified_with_reservations' },
  });
});

test('an input stays text, and an audit that cannot be made is explained in the summary', () => {
  const project = createBranch({ programs });
  const spec = '--help "$(touch marker)"';
  const { status, summary, commands } = runAction(project, { spec });
  expect([status, project.has('marker')]).toEqual([2, false]);
  expect(summary).toContain(`    surety: There is no spec at ${spec}.`);
  expect(commands).toMatch(/^::error title=Surety::.*\n$/);
});

test.skipIf(!findProgram('actionlint'))('actionlint accepts the example workflow and its use of the Action', () => {
  const workflow = read('examples/ci/github-workflow.yml').replace('uses: OWNER/surety@COMMIT', 'uses: ./');
  const project = createProject({ 'action.yml': read('action.yml') }, { programs: ['actionlint'] });
  const lint = (text: string) => {
    project.write({ '.github/workflows/surety.yml': text });
    return spawnSync('actionlint', { cwd: project.root, env: project.env, encoding: 'utf8' }).stdout;
  };
  expect(lint(workflow)).toBe('');
  expect(lint(workflow.replace('trust-sign-offs:', 'trust:'))).toContain('input "trust" is not defined');
});

test("the GitLab job's script fetches the target and writes the artifacts that it names", () => {
  const { script, artifacts } = parse(read('examples/ci/gitlab-ci.yml')).surety;
  const project = createBranch();
  project.commit(workOn(1));
  project.git('clone', '--quiet', '--bare', '.', '../origin.git');
  project.git('remote', 'add', 'origin', '../origin.git');
  project.git('switch', '--quiet', '--detach');
  project.git('branch', '--quiet', '-D', 'main', 'feature');
  symlinkSync(CLI, join(project.bin, 'surety'));
  const env = { ...project.env, CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main' };

  expect(spawnSync('sh', ['-ec', script.join('\n')], { cwd: project.root, env }).status).toBe(1);
  for (const path of [artifacts.reports.junit, ...artifacts.paths]) expect(project.read(path)).toContain('FR-002');
});
