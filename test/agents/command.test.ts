import { describe, expect, test, vi } from 'vitest';
import { NO_USAGE } from '../../src/core/usage.ts';
import { createStage } from './support.ts';

const DONE = `answer({ status: 'DONE' });`;

function stageWith(script: string) {
  const stage = createStage({ executor: 'command', run: 'agent' });
  stage.install(
    'agent',
    `const answer = (value) => fs.writeFileSync(process.env.SURETY_RESULT, JSON.stringify(value));
     const prompt = fs.readFileSync(0, 'utf8');
     ${script}`,
  );
  return stage;
}

describe('a command agent', () => {
  test('gets the prompt, stage and context, and its result and usage come back', async () => {
    const stage = stageWith(`
      const context = fs.readFileSync(process.env.SURETY_CONTEXT, 'utf8');
      console.log(prompt, process.env.SURETY_STAGE, JSON.parse(context).feature_id, process.cwd());
      answer({ status: 'DONE', findings: null, usage: { input_tokens: 7, cost_usd: 0.5 } });`);
    expect(await stage.run()).toEqual({
      kind: 'result',
      result: { status: 'DONE' },
      usage: { input_tokens: 7, output_tokens: 0, cost_usd: 0.5 },
    });
    expect(stage.log()).toContain(`Do the work. implement pricing ${stage.project.root}`);
    expect(stage.actions[0]).toContain('Do the work.');
  });

  test('gets model keys but no code-host tokens', async () => {
    const stage = stageWith(`note('names', Object.keys(process.env)); ${DONE}`);
    const tokens = ['GH_TOKEN', 'GITHUB_TOKEN', 'GH_ENTERPRISE_TOKEN', 'GITLAB_TOKEN', 'ACTIONS_RUNTIME_TOKEN'];
    for (const name of [...tokens, 'ANTHROPIC_API_KEY']) process.env[name] = 'made-up-value';
    await stage.run();
    const names = stage.read('names').split(',');
    expect(names).toContain('ANTHROPIC_API_KEY');
    expect(names.filter((name) => tokens.includes(name))).toEqual([]);
  });

  test('shows no secret in its log, its progress or its failure', async () => {
    const stage = stageWith(`const key = 'key ' + process.env.MODEL_API_KEY; console.log(key); throw new Error(key);`);
    process.env.MODEL_API_KEY = 'made-up-value';
    const { message } = await stage.run();
    for (const text of [message, stage.log(), stage.actions[0]]) {
      expect(text).toContain('key [redacted]');
      expect(text).not.toContain('made-up-value');
    }
  });

  test('may print 200 MB, of which the log keeps the start and the end', async () => {
    const stage = stageWith(`
      fs.writeSync(1, 'first\\n');
      for (let mb = 0; mb < 200; mb++) process.stdout.write((mb < 100 ? 'y\\n' : 'yy').repeat(1 << 19));
      console.log('\\nlast'); ${DONE}`);
    expect(await stage.run()).toMatchObject({ kind: 'result' });
    expect(stage.log()).toMatch(/^first\n.*\nlast\n$/s);
    expect(stage.log().length).toBeLessThan(3_000_000);
  });

  test('is asked once to repair a malformed result, and both calls are paid for', async () => {
    const stage = stageWith(`
      note('prompts', prompt);
      answer({ status: prompt.includes('refused') ? 'DONE' : 'FINE', usage: { cost_usd: 0.1 } });`);
    expect(await stage.run()).toMatchObject({ kind: 'result', usage: { cost_usd: 0.2 } });
    expect(stage.read('prompts')).toMatch(/^Do the work.Do the work.\n\nYour result was refused: status: .*DONE/);
  });

  test.each([
    ['no result', '', 'no result was given'],
    ['half a result', `fs.writeFileSync(process.env.SURETY_RESULT, '{"status":')`, 'not JSON'],
    ['a list', 'answer([])', 'expected object'],
    ['null', 'answer(null)', 'expected object'],
    ['a folder', 'fs.mkdirSync(process.env.SURETY_RESULT)', 'no result was given'],
  ])('fails clearly after giving %s twice', async (_, script, complaint) => {
    const stage = stageWith(`note('calls', 'x'); ${script}`);
    expect(await stage.run()).toMatchObject({ cause: 'malformed_result', message: expect.stringContaining(complaint) });
    expect(stage.read('calls')).toBe('xx');
  });

  test('is not credited with the result of a try that failed', async () => {
    const stage = stageWith(`if (prompt === 'first') { ${DONE} process.exit(1); }`);
    expect(await stage.run({ prompt: 'first' })).toMatchObject({ cause: 'crashed' });
    expect(await stage.run()).toMatchObject({ cause: 'malformed_result' });
  });

  test('is not run again for an attempt that it has finished', async () => {
    const stage = stageWith(`note('calls', 'x'); ${DONE}`);
    expect(await stage.run()).toEqual(await stage.run());
    expect(stage.read('calls')).toBe('x');
  });

  test('that fails is reported with its last words, whatever result it wrote', async () => {
    const outcome = await stageWith(`${DONE} throw new Error('disk full');`).run();
    expect(outcome).toMatchObject({ cause: 'crashed', message: expect.stringMatching(/exit status 1.*disk full/) });
    expect(outcome.message).not.toContain('    at ');
  });

  test('reports a rate limit by exit status 75', async () => {
    const stage = stageWith(`answer({ reset_at: '2030-01-01T00:00:00Z' }); process.exit(75);`);
    expect(await stage.run()).toMatchObject({ kind: 'rate_limited', resetAt: Date.UTC(2030, 0, 1) });
  });

  test.each(['absent --flag', './absent.sh', 'cd . && absent'])('`%s` is a missing program', async (run) => {
    expect(await createStage({ executor: 'command', run }).run()).toMatchObject({ cause: 'missing_program' });
  });

  test('is not started with no budget left', async () => {
    const stage = stageWith(`note('calls', 'x')`);
    expect(await stage.run({ budgetUsd: 0 })).toMatchObject({ cause: 'budget' });
    expect(stage.has('calls')).toBe(false);
  });
});

describe('timers', () => {
  const DAEMON = `note('daemon', cp.spawn('sleep', ['600'], { detached: true, stdio: 'inherit' }).pid);`;

  test.each([
    ['waits', 'hang()'],
    ['spins', 'for (;;);'],
  ])('a silent agent that %s is idle', async (_, script) => {
    expect(await stageWith(script).run({ idleTimeoutMs: 400, timeoutMs: 3000 })).toMatchObject({ cause: 'idle' });
  });

  test('an agent that waits on its own silent command is not idle', async () => {
    const stage = stageWith(`cp.execSync('sleep 3'); ${DONE}`);
    expect(await stage.run({ idleTimeoutMs: 1500 })).toMatchObject({ kind: 'result' });
  });

  test('a child that never does anything does not keep an agent alive', async () => {
    const stage = createStage({ executor: 'command', run: `sh -c 'sleep 600; :'` });
    expect(await stage.run({ idleTimeoutMs: 150 })).toMatchObject({ cause: 'idle' });
  });

  test('the total timer ends a chatty agent, and the children in groups of their own', async () => {
    const stage = stageWith(`${DAEMON} setInterval(() => console.log('working'), 20);`);
    expect(await stage.run({ timeoutMs: 2000 })).toMatchObject({ cause: 'timeout' });
    expect(stage.isRunning('daemon')).toBe(false);
  });

  test('an agent that hangs after its result is ended, and the result counts', async () => {
    const stage = stageWith(`note('pid', process.pid); ${DONE} setInterval(() => console.log('still here'), 20);`);
    expect(await stage.run({ idleTimeoutMs: 1500 })).toMatchObject({ kind: 'result' });
    expect(stage.isRunning('pid')).toBe(false);
  });

  test('an abort ends the agent', async () => {
    const stage = stageWith(`${DAEMON} console.log('started'); hang();`);
    const stop = new AbortController();
    const outcome = stage.run({ signal: stop.signal });
    await vi.waitUntil(() => stage.actions.length > 0, 30_000);
    stop.abort();
    expect(await outcome).toEqual({ kind: 'aborted', usage: NO_USAGE });
    expect(stage.isRunning('daemon')).toBe(false);
  });
});
