import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createScenario, type Scenario, SPEC } from '../support/scenario.ts';

const ESCAPING = JSON.stringify({
  feature_id: 'pricing',
  plan_version: 1,
  summary: '',
  files: { create: ['../../etc/passwd'] },
});
const withoutGit = (project: Scenario) => rmSync(join(project.root, '.git'), { recursive: true });

const CASES: [name: string, prepare: (project: Scenario) => unknown, args: string[], code: string, says: RegExp][] = [
  ['not a repository', withoutGit, ['run', SPEC], 'NOT_A_REPOSITORY', /repo is not in a git repository/],
  [
    'no commits',
    (project) => [withoutGit(project), project.git('init')],
    ['run', SPEC],
    'NO_COMMITS',
    /has no commits/,
  ],
  ['a missing spec', () => {}, ['audit', 'specs/nope.md'], 'SPEC_NOT_FOUND', /specs\/nope\.md/],
  [
    'a link to no spec',
    (project) => symlinkSync('nowhere.md', join(project.root, 'specs/gone.md')),
    ['run', 'specs'],
    'SPEC_NOT_FOUND',
    /specs\/gone\.md is a link to nothing/,
  ],
  [
    'a file named .surety',
    (project) => project.write({ '.surety': '' }),
    ['manifest', SPEC],
    'NOT_PERMITTED',
    /\.surety/,
  ],
  ['an empty spec', (project) => project.write({ [SPEC]: ' \n' }), ['run', SPEC], 'SPEC_EMPTY', /spec\.md is empty/],
  [
    'a spec over the limit',
    (project) => project.write({ [SPEC]: 'x'.repeat(6e6) }),
    ['manifest', SPEC],
    'SPEC_TOO_LARGE',
    /5 MB/,
  ],
  [
    'a mistyped key',
    (project) => project.write({ 'surety.yaml': 'agent: claude\nlimits:\n  round: 2\n' }),
    ['run', SPEC],
    'CONFIG_INVALID',
    /surety\.yaml:3: unknown key "round".*"rounds"/,
  ],
  [
    'a mistyped key in a role',
    (project) => project.write({ 'surety.yaml': 'agent:\n  executor: claude\n  modle: x\n' }),
    ['audit', SPEC],
    'CONFIG_INVALID',
    /surety\.yaml:3: .*"model"/,
  ],
  [
    'a duration with no unit',
    (project) => project.write({ 'surety.yaml': 'limits: { stage_timeout: 60 }\n' }),
    ['run', SPEC],
    'CONFIG_INVALID',
    /surety\.yaml:1: limits\.stage_timeout: .*10m/,
  ],
  [
    'broken YAML',
    (project) => project.write({ 'surety.yaml': 'agent: claude\nchecks: [\n' }),
    ['run', SPEC],
    'CONFIG_INVALID',
    /surety\.yaml:\d/,
  ],
  [
    'a missing agent program',
    (project) => project.write(project.configure({ agent: 'claude' })),
    ['run', SPEC],
    'AGENT_MISSING',
    /claude/,
  ],
  [
    'no config and no agent',
    (project) => project.write({ 'surety.yaml': null }),
    ['run', SPEC],
    'AGENT_MISSING',
    /no agent/,
  ],
  [
    'no check',
    (project) => project.write(project.configure({ checks: {} })),
    ['run', SPEC],
    'NO_CHECKS',
    /no required check/,
  ],
  [
    'a plan that leaves the repository',
    (project) => project.write({ 'p.json': ESCAPING }),
    ['plan', 'submit', SPEC, 'p.json'],
    'PLAN_PATH_INVALID',
    /etc\/passwd/,
  ],
  [
    'the same plan in an audit',
    (project) => project.write({ 'p.json': ESCAPING }),
    ['audit', SPEC, '--plan', 'p.json'],
    'PLAN_PATH_INVALID',
    /etc\/passwd/,
  ],
  [
    'a plan that is not JSON',
    (project) => project.write({ 'p.json': '{' }),
    ['plan', 'submit', SPEC, 'p.json'],
    'PLAN_INVALID',
    /p\.json/,
  ],
  ['an unknown base', () => {}, ['audit', SPEC, '--base', 'nope'], 'BASE_UNKNOWN', /"nope"/],
  ['an unknown obligation', () => {}, ['audit', SPEC, '--only', 'FR-009'], 'OBLIGATION_UNKNOWN', /"FR-009"/],
  ['an unknown feature', () => {}, ['explain', '../nope'], 'FEATURE_UNKNOWN', /nope/],
  ['an unknown option', () => {}, ['run', SPEC, '--fast'], 'USAGE', /--fast/],
  ['an unknown command', () => {}, ['adit'], 'USAGE', /Did you mean audit/],
];

test.each(CASES)(
  '%s gets one message with a next step, exit 2, and changes nothing (surety RUN-08)',
  async (_, prepare, args, code, says) => {
    const project = createScenario();
    prepare(project);
    const files = () =>
      [project.root, project.home].map((folder) =>
        readdirSync(folder, { recursive: true }).filter((path) => !String(path).startsWith('.git/objects')),
      );
    const before = files();

    const text = await project.surety(...args);
    const json = await project.json(...args);

    expect([text.status, text.stdout]).toEqual([2, '']);
    expect(text.stderr).toMatch(says);
    expect(text.stderr).toMatch(/\nNext: .+\n$/);
    expect(text.stderr).not.toMatch(/^\s+at /m);
    expect(json).toEqual({
      status: 2,
      ok: false,
      error: {
        code,
        message: expect.stringMatching(says),
        retryable: expect.any(Boolean),
        requires_human: expect.any(Boolean),
        findings: expect.any(Array),
        suggested_next_actions: [expect.any(String)],
      },
    });
    expect(files()).toEqual(before);
    expect(project.calls()).toEqual([]);
  },
);

test.each(['enforce', 'report_only', 'off'])(
  'zero obligations is never success, under %s too (surety MAN-13)',
  async (mode) => {
    const project = createScenario({ files: { [SPEC]: '# Pricing\n\nSome thoughts on prices.\n' }, policy: { mode } });
    for (const command of ['manifest', 'audit', 'run']) {
      expect(await project.json(command, SPEC), command).toMatchObject({
        status: 1,
        error: { code: 'SPEC_MANIFEST_MISSING' },
      });
    }
    expect(project.stages()).not.toContain('plan');
  },
);
