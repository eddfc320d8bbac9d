import { supervise } from '../process/supervise.ts';
import { LARGEST_ANSWER } from './answer.ts';
import { agentEnvironment } from './environment.ts';

/** Runs one short command of an agent's program, and keeps what it prints. */
export async function askProgram(argv: string[], cwd: string, timeoutMs = 30_000) {
  const chunks = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  let length = 0;
  const { exitCode, reason } = await supervise({
    argv,
    cwd,
    env: agentEnvironment(),
    timeoutMs,
    onOutput(chunk, stream) {
      length += chunk.length;
      if (length <= LARGEST_ANSWER) chunks[stream].push(Buffer.from(chunk));
    },
  });
  return {
    ok: exitCode === 0,
    stdout: Buffer.concat(chunks.stdout).toString().trim(),
    stderr: reason === 'timed_out' ? 'it gave no answer.' : Buffer.concat(chunks.stderr).toString().trim(),
  };
}
