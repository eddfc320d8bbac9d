import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type ScenarioOptions, SPEC, specOf } from '../support/scenario.ts';
import { createBranch, SIGN_OFFS, SOURCE, workOn } from '../support/work.ts';
import { SETTINGS, stop } from './support.ts';

async function hooked(options?: ScenarioOptions, spec = SPEC) {
  const project = createBranch(options);
  expect((await project.json('hook', 'install', spec)).error).toBeUndefined();
  return project;
}

describe('installing', () => {
  test("keeps the user's settings, is idempotent, stays out of git, and is undone exactly", async () => {
    const project = createBranch({ files: { 'specs/other.md': specOf(1, 'other') } });
    const own = {
      hooks: [
        { type: 'command', command: 'make lint' },
        { type: 'prompt', prompt: 'Done?' },
      ],
    };
    const text = `${JSON.stringify({ model: 'x', hooks: { Stop: [own], PreToolUse: [own] }, env: {} }, null, 4)}\n`;
    project.write({ [SETTINGS]: text });
    await project.surety('hook', 'install', 'specs/other.md');
    await project.surety('hook', 'install', SPEC);
    expect((await project.json('hook', 'install', SPEC)).data.changed).toBe(false);
    expect(JSON.parse(project.read(SETTINGS))).toMatchObject({
      model: 'x',
      hooks: { PreToolUse: [own], Stop: [own, { hooks: [{ command: expect.stringContaining(SPEC) }] }] },
    });
    expect(project.git('status', '--porcelain')).toBe('');

    expect((await project.json('hook', 'uninstall')).data.changed).toBe(true);
    expect(project.read(SETTINGS)).toBe(text);
    expect(await project.json('hook', 'uninstall')).toMatchObject({ status: 0, data: { changed: false } });
  });

  test('a file that held only the hook goes with it', async () => {
    const project = await hooked();
    await project.surety('hook', 'uninstall');
    expect(project.has(SETTINGS)).toBe(false);
  });

  test.each(['{ "model": "x", }', '[]', '{"hooks": {"Stop": "make"}}'])(
    'leaves %s alone, and says why',
    async (text) => {
      const project = createBranch();
      project.write({ [SETTINGS]: text });
      for (const args of [['install', SPEC], ['uninstall']]) {
        const { status, error } = await project.json('hook', ...args);
        expect([status, error.code, error.message.includes(SETTINGS)]).toEqual([2, 'SETTINGS_INVALID', true]);
      }
      expect(project.read(SETTINGS)).toBe(text);
    },
  );
});

describe('stopping', () => {
  test('hands over the gaps until they are closed, from any folder and with any characters in the path (surety DEL-10)', async () => {
    const spec = "specs/it's $(touch x) #1/pricing.md";
    const project = await hooked({ folder: 'my repo', files: { [spec]: specOf(2) } }, spec);
    project.write(workOn(1));
    const reply = stop(project, { cwd: join(project.root, 'src') });
    expect(reply).toMatchObject({ status: 0, decision: 'block', reason: expect.stringContaining('✗ FR-002') });
    expect(reply.reason).not.toContain('FR-001');
    project.write(workOn(1, 2));
    expect(stop(project, { cwd: project.home })).toEqual({ status: 0 });
  });

  test('an unchanged tree is refused with no check run, up to the limit, and then the person is told', async () => {
    const project = createBranch();
    const runs = join(project.top, 'runs');
    const checks = { test: { run: `echo >> '${runs}'; echo it broke; test ! -f ${SOURCE}`, retries: 0 } };
    project.git('switch', '--quiet', 'main');
    project.commit(project.configure({ sandbox: 'off', checks, limits: { rounds: 2 } }, { evidence: 'paths' }));
    project.write(workOn(1));
    await project.surety('hook', 'install', SPEC);
    const first = stop(project, { stop_hook_active: false });
    expect(first.reason).toContain('it broke');

    writeFileSync(runs, '');
    expect(stop(project)).toEqual(first);
    const gaveUp = { status: 0, systemMessage: expect.stringContaining('gave up after 2 rounds') };
    expect(stop(project)).toEqual(gaveUp);
    expect(stop(project, { stop_hook_active: false })).toEqual(gaveUp);
    expect(stop(project, { session_id: 'two' })).toEqual(first);
    expect(readFileSync(runs, 'utf8')).toBe('');

    project.write(workOn(1, 2));
    expect(stop(project, { stop_hook_active: false }).decision).toBe('block');
  });

  test("only rounds without progress count, and the limit is the base's", async () => {
    const project = await hooked({ files: { [SPEC]: specOf(3) }, config: { limits: { rounds: 1 } } });
    project.write(project.configure({ limits: { rounds: 9 } }));
    const decisions = [[1], [1, 2], [2, 1]].map((built) => {
      project.write(workOn(...built));
      return stop(project).decision;
    });
    expect(decisions).toEqual(['block', 'block', undefined]);
  });

  test('what only a person can close goes to the person, once', async () => {
    const project = await hooked({ files: { [SIGN_OFFS]: 'kinds: { FR-002: manual }\n' } });
    project.write(workOn(1));
    expect(stop(project)).toEqual({ status: 0, systemMessage: expect.stringContaining('1 unconfirmed') });
    expect(stop(project)).toEqual({ status: 0 });
  });

  test('a sign-off or a plan that changes no file in the tree is still noticed', async () => {
    const project = await hooked();
    project.write({ ...workOn(1), [SIGN_OFFS]: 'only: [FR-001]\n' });
    expect(stop(project).decision).toBe('block');
    await project.surety('confirm', SPEC);
    expect(stop(project).decision).toBeUndefined();
    await project.submit(await project.planWith({ 'FR-001': { planned_test_paths: ['test/later.test.js'] } }));
    expect(stop(project).reason).toContain('test/later.test.js');
  });

  test('the agent may stop in plan mode, and whenever Surety cannot do its job', async () => {
    const project = await hooked();
    expect(stop(project, { permission_mode: 'plan' })).toEqual({ status: 0 });
    project.write({ 'surety.yaml': 'chekcs: {}' });
    expect(stop(project)).toEqual({ status: 0, systemMessage: expect.stringContaining('chekcs') });
    project.write({ [SPEC]: null });
    expect(stop(project)).toEqual({ status: 0, systemMessage: expect.stringContaining('There is no spec') });
    project.write({ [SETTINGS]: project.read(SETTINGS).replace('hook run', 'hook gone') });
    expect(stop(project)).toEqual({ status: 1 });
  });
});
