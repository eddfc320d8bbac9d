import { spawn } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { identify } from '../../src/process/identity.ts';
import { endOrphan, type Supervision, shellCommand, supervise } from '../../src/process/supervise.ts';

const onLinux = test.runIf(process.platform === 'linux');
const isRunning = (pid: number) => identify(pid) !== null;

/** Starts a child in a group of its own, and prints its id. */
const DAEMON = (options = '') =>
  `const child = require('child_process').spawn('/bin/sleep', ['600'], { detached: true, stdio: 'ignore', ${options} });
   child.unref(); console.log(String(child.pid));`;
const HANG = 'setInterval(() => {}, 1000);';
const node = (script: string) => [process.execPath, '-e', script];

function start(argv: string[], changes: Partial<Supervision> = {}) {
  const stop = new AbortController();
  const pidFile = join(mkdtempSync(join(tmpdir(), 'job-')), 'pid');
  let printed = '';
  const onOutput = (chunk: Buffer) => (printed += chunk);
  const job = { argv, cwd: tmpdir(), env: {}, timeoutMs: 60_000, signal: stop.signal, pidFile, onOutput };
  return {
    ending: supervise({ ...job, ...changes }),
    stop,
    pidFile,
    printed: () => vi.waitUntil(() => printed, 30_000),
  };
}

test('hands over the input whole, and reports the exit status', async () => {
  const job = start(shellCommand('/bin/cat; exit 3'), { input: 'one\ntwo' });
  expect(await job.ending).toEqual({ reason: 'exited', exitCode: 3 });
  expect(await job.printed()).toBe('one\ntwo');
  expect(existsSync(job.pidFile)).toBe(false);
});

test('hands over all of a long output, and frees each chunk that has its memory to itself', async () => {
  const [chunks, copies]: Buffer[][] = [[], []];
  const onOutput = (chunk: Buffer) => {
    // Node 24 hands some reads over as part of a larger buffer.
    if (chunk.length === chunk.buffer.byteLength) chunks.push(chunk);
    copies.push(Buffer.from(chunk));
  };
  const input = Array.from({ length: 300_000 }, (_, line) => line).join('\n');
  await start(['/bin/cat'], { input, onOutput }).ending;
  expect(Buffer.concat(copies).toString() === input).toBe(true);
  expect(new Set(chunks.map(({ length }) => length))).toEqual(new Set([0]));
});

test('a program need not read its input', async () => {
  expect(await start(shellCommand(':'), { input: 'x'.repeat(1 << 22) }).ending).toMatchObject({ exitCode: 0 });
});

test('ends what is left of the group when the program exits', async () => {
  const job = start(shellCommand('/bin/sleep 600 & echo $!'));
  await job.ending;
  expect(isRunning(Number(await job.printed()))).toBe(false);
});

test('kills a program that ignores the request to end', async () => {
  const job = start(node(`process.on('SIGTERM', () => {}); console.log('ready'); ${HANG}`));
  await job.printed();
  job.stop.abort();
  expect(await job.ending).toEqual({ reason: 'aborted', exitCode: null });
});

test('gives a program under a shell time to tidy up', async () => {
  const tidy = `process.on('SIGTERM', () => setTimeout(() => { console.log('tidy'); process.exit(); }, 100));`;
  const job = start([...shellCommand('"$@"; :'), 'sh', ...node(`${tidy} console.log('ready'); ${HANG}`)]);
  await job.printed();
  job.stop.abort();
  await job.ending;
  expect(await job.printed()).toBe('ready\ntidy\n');
});

test('times out', async () => {
  expect(await start(shellCommand('/bin/sleep 600'), { timeoutMs: 50 }).ending).toMatchObject({ reason: 'timed_out' });
});

test('an abort ends a child with a group and an environment of its own', async () => {
  const job = start(node(DAEMON('env: {}') + HANG));
  const child = Number(await job.printed());
  job.stop.abort();
  await job.ending;
  expect(isRunning(child)).toBe(false);
});

onLinux.each([true, false])('a daemon that lost its parent is ended only on request (%s)', async (endDaemons) => {
  const job = start(node(DAEMON()), { endDaemons });
  await job.ending;
  const daemon = Number(await job.printed());
  expect(isRunning(daemon)).toBe(!endDaemons);
  if (!endDaemons) process.kill(daemon);
});

test("ends a job and its children from its record, and leaves another job's alone", async () => {
  const [job, other] = [start(node(DAEMON() + HANG)), start(node(DAEMON() + HANG))];
  const children = [Number(await job.printed()), Number(await other.printed())];
  await endOrphan(job.pidFile);
  await job.ending;
  expect(children.map(isRunning)).toEqual([false, true]);
  expect(readFileSync(other.pidFile, 'utf8')).toMatch(/^\d+ /);
  other.stop.abort();
  await other.ending;
});

test('leaves alone a process that was given the recorded id later', async () => {
  const stranger = spawn('/bin/sleep', ['600'], { detached: true });
  onTestFinished(() => void stranger.kill());
  const pidFile = join(mkdtempSync(join(tmpdir(), 'job-')), 'pid');
  writeFileSync(pidFile, `${stranger.pid} 1`);
  await endOrphan(pidFile);
  expect(isRunning(stranger.pid as number)).toBe(true);
});
