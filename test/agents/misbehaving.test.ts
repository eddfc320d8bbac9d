import { describe, expect, test } from 'vitest';
import { createStage } from './support.ts';

/** Fakes of both programs. What the real ones do is tested by `npm run test:agents`. */
const PROTOCOLS = {
  claude: {
    done: (result: object) => [{ type: 'result', is_error: false, structured_output: result, session_id: 's' }],
    commandStarts: {
      type: 'assistant',
      message: { content: [{ type: 'tool_use', id: '1', name: 'Bash', input: { command: 'make' } }] },
    },
    commandEnds: { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: '1' }] } },
    retry: (status: number, attempt: number) => ({
      type: 'system',
      subtype: 'api_retry',
      attempt,
      error_status: status,
    }),
  },
  codex: {
    done: (result: object) => [
      { type: 'item.completed', item: { type: 'agent_message', text: JSON.stringify(result) } },
      { type: 'turn.completed' },
    ],
    commandStarts: { type: 'item.started', item: { id: '1', type: 'command_execution', command: 'make' } },
    commandEnds: { type: 'item.completed', item: { id: '1', type: 'command_execution', command: 'make' } },
    retry: (status: number, attempt: number) => ({
      type: 'error',
      message: `Reconnecting... ${attempt}/5 (unexpected status ${status})`,
    }),
  },
};

const jsonLines = (...events: object[]) => events.map((event) => `${JSON.stringify(event)}\n`).join('');
const write = (text: string) => `process.stdout.write(${JSON.stringify(text)});`;

describe.each(['claude', 'codex'] as const)('a %s that misbehaves', (executor) => {
  const { done, commandStarts, commandEnds, retry } = PROTOCOLS[executor];
  const DONE = jsonLines(...done({ status: 'DONE' }));
  function stageWith(script: string) {
    const stage = createStage({ executor });
    stage.install(executor, script);
    return stage;
  }

  test('is missing', async () => {
    expect(await createStage({ executor }).run()).toMatchObject({
      cause: 'missing_program',
      next: expect.stringContaining('npm install'),
    });
  });

  test.each([true, false])('is given no flag that bypasses its permissions (writable: %s)', async (writable) => {
    const stage = stageWith(`note('args', args.join(' ')); ${write(DONE)}`);
    await stage.run({ writable });
    expect(stage.read('args')).not.toMatch(/danger|bypass|yolo|--trust/i);
    expect(/acceptEdits|workspace-write/.test(stage.read('args'))).toBe(writable);
  });

  test('says nothing', async () => {
    expect(await stageWith('hang()').run({ idleTimeoutMs: 300 })).toMatchObject({ cause: 'idle' });
  });

  test('exits with no result', async () => {
    expect(await stageWith('').run()).toMatchObject({
      cause: 'crashed',
      message: expect.stringContaining('without a result'),
    });
  });

  test('dies in the middle of its result', async () => {
    const stage = stageWith(`${write(DONE.slice(0, -9))} console.error('out of memory'); process.exitCode = 9;`);
    expect(await stage.run()).toMatchObject({
      cause: 'crashed',
      message: expect.stringMatching(/status 9. out of memory/),
    });
  });

  test('writes byte by byte among other output, with separators in strings and no last line end', async () => {
    const result = { status: 'DONE', findings: [{ title: 'é\u2028😀\r' }] };
    const text = `Update available\n{"type":"new_kind"}\n{broken\nnull\n${jsonLines(...done(result)).trimEnd()}`;
    const stage = stageWith(`
      const bytes = [...Buffer.from(${JSON.stringify(text)})];
      const timer = setInterval(() => bytes.length ? fs.writeSync(1, Buffer.of(bytes.shift())) : clearInterval(timer), 1);`);
    expect(await stage.run()).toMatchObject({ result });
    expect(stage.log()).toContain('Update available');
  });

  test('writes one line of 200 MB before its result', async () => {
    const line = `process.stdout.write('{"text":"'); for (let mb = 0; mb < 200; mb++) process.stdout.write('x'.repeat(1 << 20));`;
    expect(await stageWith(line + write(`"}\n${DONE}`)).run()).toMatchObject({ kind: 'result' });
  });

  test('hangs after its result', async () => {
    const stage = stageWith(`note('pid', process.pid); ${write(DONE)} hang();`);
    expect(await stage.run({ idleTimeoutMs: 1500 })).toMatchObject({ kind: 'result' });
    expect(stage.isRunning('pid')).toBe(false);
  });

  test('is idle only once its own command has ended', async () => {
    const stage = stageWith(`${write(jsonLines(commandStarts))} hang();
      setTimeout(() => { note('waited', ''); ${write(jsonLines(commandEnds))} }, 2000);`);
    expect(await stage.run({ idleTimeoutMs: 1200 })).toMatchObject({ cause: 'idle' });
    expect(stage.has('waited')).toBe(true);
    expect(stage.actions[0]).toContain('make');
  });

  test.each([
    [401, { cause: 'login' }],
    [429, { kind: 'rate_limited' }],
  ])('retries a %i for ever', async (status, outcome) => {
    const stage = stageWith(`${write(jsonLines(...[1, 2, 3].map((attempt) => retry(status, attempt))))} hang();`);
    expect(await stage.run()).toMatchObject(outcome);
  });

  test('is not blamed on a limit that it had got past', async () => {
    const stage = stageWith(`${write(jsonLines(retry(429, 1), commandStarts))} process.exitCode = 1;`);
    expect(await stage.run()).toMatchObject({ cause: 'crashed' });
  });
});
